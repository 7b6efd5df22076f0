#include "frontend/lower_printf.h"

#include "frontend/link_errors.h"
#include "frontend/primitives.h"
#include "runtime/print_buffer.h"
#include "runtime/print_format.h"
#include "runtime/print_record.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

/// Kept in the module too, because its records go on referring to it.
class StringTable {
public:
  explicit StringTable(llvm::Module& module) : module_(module) {
    if (const llvm::NamedMDNode* list = module.getNamedMetadata(key))
      for (const llvm::MDNode* node : list->operands())
        strings_.push_back(llvm::cast<llvm::MDString>(node->getOperand(0))->getString().str());
  }

  std::uint32_t index(llvm::StringRef text) {
    const auto [entry, is_new] = indices_.try_emplace(text, strings_.size());
    if (is_new) {
      strings_.push_back(text.str());
      llvm::LLVMContext& context = module_.getContext();
      module_.getOrInsertNamedMetadata(key)->addOperand(
          llvm::MDNode::get(context, llvm::MDString::get(context, text)));
    }
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::string>& strings() const { return strings_; }

private:
  static constexpr llvm::StringLiteral key = "headrace.print_strings";

  llvm::Module& module_;
  std::vector<std::string> strings_;
  llvm::StringMap<std::uint32_t> indices_;
};

/// What was put into a variable that is set once and otherwise only read.
const llvm::Value* only_value(const llvm::Value& variable) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&variable))
    return global->isConstant() && global->hasInitializer() ? global->getInitializer() : nullptr;
  if (!llvm::isa<llvm::AllocaInst>(variable))
    return nullptr;
  const llvm::Value* value = nullptr;
  for (const llvm::User* user : variable.users()) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store && !value && store->getPointerOperand() == &variable)
      value = store->getValueOperand();
    else if (!llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user))
      return nullptr;
  }
  return value;
}

std::optional<llvm::StringRef> constant_text(const llvm::Value* pointer) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer))
    pointer = only_value(*load->getPointerOperand());
  llvm::StringRef text;
  if (pointer && pointer->getType()->isPointerTy() && llvm::getConstantStringInfo(pointer, text))
    return text;
  return std::nullopt;
}

bool is_struct(const llvm::Use& argument) {
  return argument->getType()->isAggregateType();
}

struct Argument {
  PrintArgument::Kind kind;
  llvm::Value* value;
  llvm::Value* count;
  unsigned element_bytes;
};

class RecordWriter {
public:
  RecordWriter(llvm::CallInst& call, StringTable& strings)
      : call_(call), builder_(&call), strings_(strings) {}

  void write(llvm::StringRef format) {
    std::vector<Argument> arguments;
    llvm::Value* size = builder_.getInt64(sizeof(PrintRecord));
    const std::vector<bool> texts = text_arguments(format);
    for (const auto [value, is_text] : llvm::zip(llvm::drop_begin(call_.args()), texts)) {
      arguments.push_back(describe(value, is_text));
      size = builder_.CreateAdd(size, bytes_of(arguments.back()));
    }

    // Reserves the record and writes its PrintRecord, or gives null.
    llvm::Value* cursor = call_library(
        "__headrace_print_begin", builder_.getPtrTy(global_space),
        {builder_.getInt64(print_buffer_bytes), size, builder_.getInt32(strings_.index(format))});
    llvm::Value* fits = builder_.CreateIsNotNull(cursor);
    call_.replaceAllUsesWith(builder_.CreateSExt(builder_.CreateNot(fits), call_.getType()));
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(fits, call_.getIterator(), false));
    cursor = at(cursor, sizeof(PrintRecord));
    for (const Argument& argument : arguments) {
      store(argument, cursor);
      cursor = builder_.CreateInBoundsPtrAdd(cursor, bytes_of(argument));
    }
    call_.eraseFromParent();
  }

private:
  Argument describe(llvm::Value* value, bool is_text) {
    using Kind = PrintArgument::Kind;
    llvm::Type* type = value->getType();
    if (is_text && type->isPointerTy()) {
      if (const std::optional<llvm::StringRef> text = constant_text(value))
        return {Kind::string_index, builder_.getInt32(strings_.index(*text)), one(), 4};
      return {Kind::characters, value,
              call_library(for_space("__headrace_print_length", value), one()->getType(), value),
              1};
    }
    if (type->isPointerTy())
      return {Kind::integer, builder_.CreatePtrToInt(value, builder_.getInt64Ty()), one(), 8};
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return {type->isFPOrFPVectorTy() ? Kind::floating : Kind::integer, value,
            builder_.getInt64(vector ? vector->getNumElements() : 1),
            (type->getScalarSizeInBits() + 7) / 8};
  }

  llvm::Value* bytes_of(const Argument& argument) {
    llvm::Value* data =
        builder_.CreateMul(argument.count, builder_.getInt64(argument.element_bytes));
    llvm::Value* padded =
        builder_.CreateAdd(data, builder_.getInt64(sizeof(PrintArgument) + print_alignment - 1));
    return builder_.CreateAnd(padded, ~std::uint64_t{print_alignment - 1});
  }

  void store(const Argument& argument, llvm::Value* cursor) {
    const auto put = [&](llvm::Value* value, std::size_t offset) {
      builder_.CreateAlignedStore(value, at(cursor, offset),
                                  llvm::commonAlignment(llvm::Align(print_alignment), offset));
    };
    put(builder_.getInt16(static_cast<std::uint16_t>(argument.kind)),
        offsetof(PrintArgument, kind));
    put(builder_.getInt16(argument.element_bytes), offsetof(PrintArgument, element_bytes));
    put(builder_.CreateTrunc(argument.count, builder_.getInt32Ty()),
        offsetof(PrintArgument, count));
    if (argument.kind == PrintArgument::Kind::characters)
      call_library(for_space("__headrace_print_copy", argument.value), builder_.getVoidTy(),
                   {at(cursor, sizeof(PrintArgument)), argument.value, argument.count});
    else
      put(argument.value, sizeof(PrintArgument));
  }

  static std::string for_space(std::string_view name, const llvm::Value* pointer) {
    return fmt::format("{}{}", name, pointer->getType()->getPointerAddressSpace());
  }

  /// Calls a function of builtins/print.cl.
  llvm::Value* call_library(llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) {
    const auto types = llvm::map_to_vector(arguments, [](auto* value) { return value->getType(); });
    return builder_.CreateCall(
        call_.getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
        arguments);
  }

  llvm::Value* at(llvm::Value* cursor, std::size_t offset) {
    return builder_.CreateInBoundsPtrAdd(cursor, builder_.getInt64(offset));
  }

  llvm::Value* one() { return builder_.getInt64(1); }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  StringTable& strings_;
};

} // namespace

std::vector<std::string> lower_printf(llvm::Module& module, LinkErrors& errors) {
  StringTable strings(module);
  const llvm::Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration())
    return strings.strings();

  std::vector<llvm::CallInst*> calls;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        if (call->getCalledOperand() == printf)
          calls.push_back(call);
  // From the last call, each split of a block moves only a few instructions.
  for (llvm::CallInst* call : llvm::reverse(calls)) {
    const bool is_standard = call->arg_size() > 0 && call->getType()->isIntegerTy(32);
    if (llvm::any_of(call->args(), is_struct))
      errors.error(*call, "printf cannot print a struct");
    else if (const auto format = is_standard ? constant_text(call->getArgOperand(0)) : std::nullopt)
      RecordWriter(*call, strings).write(*format);
    else
      errors.error(*call, "the format of printf must be a string literal");
  }
  return strings.strings();
}

} // namespace headrace::frontend
