#include "frontend/check_program.h"

#include "frontend/builtin_library.h"
#include "frontend/link_errors.h"
#include "frontend/pipes.h"
#include "frontend/signatures.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

/// A few lines of nested calls can inline to more instructions than memory holds.
constexpr std::uint64_t instruction_limit = 8'000'000;

/// Those that Clang emits by itself or for a `__builtin`, and that need no library.
bool is_portable(llvm::Intrinsic::ID intrinsic) {
  static constexpr llvm::StringRef names[] = {
      "abs",     "assume", "bitreverse", "bswap",        "ceil",           "copysign", "ctlz",
      "ctpop",   "cttz",   "expect",     "fabs",         "floor",          "fma",      "fmuladd",
      "fshl",    "fshr",   "is.fpclass", "lifetime.end", "lifetime.start", "maxnum",   "memcpy",
      "memmove", "memset", "minnum",     "rint",         "round",          "sadd.sat", "smax",
      "smin",    "sqrt",   "ssub.sat",   "trunc",        "uadd.sat",       "umax",     "umin",
      "usub.sat"};
  return llvm::is_contained(names, llvm::Intrinsic::getBaseName(intrinsic).split('.').second);
}

bool is_portable(const llvm::Instruction& instruction) {
  using llvm::Instruction;
  switch (instruction.getOpcode()) {
  case Instruction::Alloca:
    return llvm::cast<llvm::AllocaInst>(instruction).isStaticAlloca();
  case Instruction::CallBr:
  case Instruction::FRem:
  case Instruction::IndirectBr:
  case Instruction::Invoke:
  case Instruction::VAArg:
    return false;
  default:
    return true;
  }
}

class Checker {
public:
  explicit Checker(LinkErrors& errors) : errors_(errors) {}

  /// Returns how many instructions the function has once its calls are inlined, up to the limit.
  std::uint64_t check(const llvm::Function& function) {
    if (const auto known = sizes_.find(&function); known != sizes_.end())
      return known->second;
    active_.insert(&function);
    std::uint64_t size = 0;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!is_portable(instruction))
        errors_.error(instruction, "this operation is not part of OpenCL C");
      for (const llvm::Value* operand : instruction.operands())
        check_variables(*operand, instruction);
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      size = std::min(size + 1 + (call ? check_call(*call) : 0), instruction_limit);
    }
    active_.erase(&function);
    return sizes_[&function] = size;
  }

private:
  std::uint64_t check_call(const llvm::CallInst& call) {
    const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
    if (!callee) {
      errors_.error(call, "only a function can be called, and only by its own name");
    } else if (callee->getFunctionType() != call.getFunctionType()) {
      errors_.error(call, fmt::format("'{}' is declared here with another type than it is defined",
                                      source_name(*callee)));
    } else if (callee->isIntrinsic()) {
      if (!is_portable(callee->getIntrinsicID()))
        errors_.error(call, fmt::format("the intrinsic '{}' is not part of OpenCL C",
                                        callee->getName().str()));
    } else if (callee->isDeclaration()) {
      if (callee->getName() != "printf" && !is_builtin(callee->getName()) && !as_pipe_access(call))
        errors_.error(call, fmt::format("undefined function '{}'", source_name(*callee)));
    } else if (active_.contains(callee)) {
      errors_.error(call, fmt::format("recursive call of '{}'; OpenCL C has no recursion",
                                      source_name(*callee)));
    } else {
      return check(*callee);
    }
    return 0;
  }

  void check_variables(const llvm::Value& value, const llvm::Instruction& user) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(&value);
    if (!constant || llvm::isa<llvm::ConstantData, llvm::Function>(constant) ||
        !constants_.insert(constant).second)
      return;
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(constant);
        variable && variable->isDeclaration())
      errors_.error(user, fmt::format("undefined variable '{}'", source_name(*variable)));
    for (const llvm::Value* part : constant->operands())
      check_variables(*part, user);
  }

  LinkErrors& errors_;
  llvm::DenseMap<const llvm::Function*, std::uint64_t> sizes_;
  llvm::DenseSet<const llvm::Function*> active_;
  llvm::DenseSet<const llvm::Constant*> constants_;
};

} // namespace

void check_program(const llvm::Module& module, LinkErrors& errors) {
  Checker checker(errors);
  for (const llvm::Function& function : module)
    if (is_kernel(function) && checker.check(function) == instruction_limit)
      errors.error(function,
                   fmt::format("kernel '{}' has over {} instructions once its calls are inlined",
                               source_name(function), instruction_limit));
}

} // namespace headrace::frontend
