#include "frontend/pipes.h"

#include "frontend/link_errors.h"
#include "frontend/signatures.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

#include <map>

namespace headrace::frontend {
namespace {

constexpr llvm::StringLiteral prefix = "headrace.pipe.";
constexpr unsigned widest_word = 8192;

/// The name says all that there is to know of the access, so linking needs nothing else.
llvm::FunctionCallee declare(llvm::IRBuilderBase& builder, const PipeAccess& access) {
  llvm::Type* word = builder.getIntNTy(access.bits);
  llvm::Type* outcome = access.blocks ? builder.getVoidTy() : builder.getInt1Ty();
  llvm::FunctionType* type =
      access.is_write ? llvm::FunctionType::get(outcome, {word}, false)
                      : llvm::FunctionType::get(
                            builder.getIntNTy(access.bits + (access.blocks ? 0 : 1)), false);
  const std::string name =
      fmt::format("{}{}{}.{}.{}.{}", prefix.data(), access.is_write ? "write" : "read",
                  access.blocks ? "_block" : "", access.bits, access.depth, access.name);
  llvm::FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type);
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->setOnlyAccessesInaccessibleMemory();
  function->setDoesNotThrow();
  return callee;
}

/// Returns the status: 0 if a word has moved, and otherwise -1.
llvm::Value* emit_access(llvm::IRBuilderBase& builder, const PipeAccess& access,
                         llvm::AllocaInst& word) {
  llvm::Type* type = builder.getIntNTy(access.bits);
  const llvm::FunctionCallee callee = declare(builder, access);
  llvm::Value* result = nullptr;
  if (access.is_write) {
    // A struct's padding has no value of its own.
    result = builder.CreateCall(
        callee, builder.CreateFreeze(builder.CreateAlignedLoad(type, &word, word.getAlign())));
  } else {
    result = builder.CreateCall(callee, {}, access.name);
    builder.CreateAlignedStore(builder.CreateTrunc(result, type), &word, word.getAlign());
  }
  if (access.blocks)
    return builder.getInt32(0);
  return builder.CreateSExt(builder.CreateIsNotNeg(result), builder.getInt32Ty());
}

void lower_access(llvm::CallInst& call, bool is_write, const llvm::StringMap<unsigned>& depths,
                  LinkErrors& errors) {
  const auto* pipe = llvm::dyn_cast<llvm::GlobalVariable>(call.getArgOperand(0));
  auto* word = llvm::dyn_cast<llvm::AllocaInst>(call.getArgOperand(1));
  const auto* blocks = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
  if (!pipe || !word || !blocks || !depths.contains(pipe->getName()))
    return errors.error(call, "the first argument must be the name of a pipe");
  const std::uint64_t bits = call.getDataLayout().getTypeAllocSizeInBits(pipe->getValueType());
  if (bits == 0 || bits > widest_word)
    return errors.error(call, fmt::format("a pipe's words have 1 to {} bytes", widest_word / 8));

  llvm::IRBuilder<> builder(&call);
  const PipeAccess access{pipe->getName().str(), static_cast<unsigned>(bits),
                          depths.lookup(pipe->getName()), is_write, !blocks->isZero()};
  call.replaceAllUsesWith(emit_access(builder, access, *word));
  call.eraseFromParent();
}

/// The first access to each end of a pipe, in each way that it is declared.
std::vector<std::pair<PipeEnd, const llvm::Instruction*>> find_ends(const llvm::Function& kernel) {
  std::vector<std::pair<PipeEnd, const llvm::Instruction*>> ends;
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(&kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const llvm::Instruction& instruction : llvm::instructions(reached[i])) {
      if (const std::optional<PipeAccess> access = as_pipe_access(instruction)) {
        PipeEnd end{access->name, access->is_write, access->bits / 8, access->depth};
        if (!llvm::is_contained(llvm::make_first_range(ends), end))
          ends.emplace_back(std::move(end), &instruction);
      } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        if (const llvm::Function* callee = call->getCalledFunction())
          reached.insert(callee);
      }
    }
  }
  return ends;
}

} // namespace

std::optional<PipeAccess> as_pipe_access(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->getName().starts_with(prefix))
    return std::nullopt;
  llvm::SmallVector<llvm::StringRef, 4> parts;
  callee->getName().drop_front(prefix.size()).split(parts, '.', 3);
  parts.resize(4);
  PipeAccess access{.name = parts[3].str(),
                    .is_write = parts[0].starts_with("write"),
                    .blocks = parts[0].ends_with("_block")};
  if (!llvm::to_integer(parts[1], access.bits) || !llvm::to_integer(parts[2], access.depth))
    return std::nullopt;
  return access;
}

void lower_pipes(llvm::Module& module, const llvm::StringMap<unsigned>& depths,
                 LinkErrors& errors) {
  for (const bool is_write : {false, true})
    if (llvm::Function* function =
            module.getFunction(is_write ? "__headrace_write_pipe" : "__headrace_read_pipe"))
      for (llvm::User* user : llvm::make_early_inc_range(function->users()))
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->arg_size() == 3)
          lower_access(*call, is_write, depths, errors);
}

std::vector<PipeEnd> pipe_ends(const llvm::Function& kernel) {
  std::vector<PipeEnd> ends;
  for (auto& [end, place] : find_ends(kernel))
    ends.push_back(std::move(end));
  return ends;
}

void check_pipes(const llvm::Module& program, LinkErrors& errors) {
  std::map<std::string, PipeEnd> declarations;
  std::map<std::pair<std::string, bool>, const llvm::Function*> users;
  for (const llvm::Function& kernel : llvm::make_filter_range(program, is_kernel)) {
    for (const auto& [end, place] : find_ends(kernel)) {
      const PipeEnd& first = declarations.try_emplace(end.name, end).first->second;
      if (first.word_bytes != end.word_bytes || first.depth != end.depth)
        errors.error(*place,
                     fmt::format("pipe '{}' has another type or depth in another file", end.name));
      const llvm::Function* user =
          users.try_emplace({end.name, end.is_write}, &kernel).first->second;
      if (user != &kernel)
        errors.error(*place,
                     fmt::format("kernels '{0}' and '{1}' both {2} pipe '{3}'; only one may",
                                 source_name(*user), source_name(kernel),
                                 end.is_write ? "write" : "read", end.name));
    }
  }
}

} // namespace headrace::frontend
