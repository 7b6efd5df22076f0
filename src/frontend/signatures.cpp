#include "frontend/signatures.h"

#include "frontend/pipes.h"
#include "support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

constexpr llvm::StringLiteral layout_key = "headrace.layout";
constexpr llvm::StringLiteral attributes_key = "headrace.attributes";
constexpr unsigned layout_fields = 3;

template <class Kind>
const Kind& field(const llvm::Function& kernel, llvm::StringRef key, unsigned index) {
  const llvm::MDNode* node = kernel.getMetadata(key);
  if (node && index < node->getNumOperands())
    if (const auto* value = llvm::dyn_cast_or_null<Kind>(node->getOperand(index).get()))
      return *value;
  throw InputError(fmt::format("kernel '{}' was not compiled by Headrace", kernel.getName().str()));
}

std::string text(const llvm::Function& kernel, llvm::StringRef key, unsigned index) {
  return field<llvm::MDString>(kernel, key, index).getString().str();
}

std::uint64_t number(const llvm::Function& kernel, llvm::StringRef key, unsigned index) {
  const llvm::Constant* value = field<llvm::ConstantAsMetadata>(kernel, key, index).getValue();
  return value->getUniqueInteger().getZExtValue();
}

/// The metadata numbers address spaces as SPIR does, whatever the target.
ParameterKind kind_of(std::uint64_t spir_space) {
  switch (spir_space) {
  case 1:
    return ParameterKind::global;
  case 2:
    return ParameterKind::constant;
  case 3:
    return ParameterKind::local;
  default:
    return ParameterKind::value;
  }
}

Parameter read_parameter(const llvm::Function& kernel, unsigned index) {
  const std::string qualifiers = text(kernel, "kernel_arg_type_qual", index);
  const auto has = [&](llvm::StringRef word) { return llvm::StringRef(qualifiers).contains(word); };
  const auto layout = [&](unsigned offset) {
    return number(kernel, layout_key, index * layout_fields + offset);
  };
  return {.name = text(kernel, "kernel_arg_name", index),
          .type_name = text(kernel, "kernel_arg_type", index),
          .kind = kind_of(number(kernel, "kernel_arg_addr_space", index)),
          .scalar = static_cast<ScalarType>(layout(0)),
          .components = static_cast<unsigned>(layout(1)),
          .size = layout(2),
          .is_const = has("const"),
          .is_restrict = has("restrict"),
          .is_volatile = has("volatile")};
}

Signature read_signature(const llvm::Function& kernel) {
  Signature signature{.name = kernel.getName().str(),
                      .attributes = text(kernel, attributes_key, 0),
                      .pipes = pipe_ends(kernel)};
  for (unsigned index = 0; index < kernel.arg_size(); ++index)
    signature.parameters.push_back(read_parameter(kernel, index));
  if (constexpr llvm::StringLiteral key = "reqd_work_group_size"; kernel.getMetadata(key))
    signature.required_group_size = {number(kernel, key, 0), number(kernel, key, 1),
                                     number(kernel, key, 2)};
  return signature;
}

} // namespace

void describe_kernel(llvm::Function& kernel, std::span<const ParameterLayout> parameters,
                     std::string_view attributes) {
  llvm::LLVMContext& context = kernel.getContext();
  llvm::IRBuilder<> builder(context);
  std::vector<llvm::Metadata*> fields;
  for (const auto& [scalar, components, size] : parameters)
    for (const std::uint64_t value :
         {static_cast<std::uint64_t>(scalar), std::uint64_t{components}, size})
      fields.push_back(llvm::ConstantAsMetadata::get(builder.getInt64(value)));
  kernel.setMetadata(layout_key, llvm::MDNode::get(context, fields));
  kernel.setMetadata(attributes_key,
                     llvm::MDNode::get(context, llvm::MDString::get(context, attributes)));
}

bool is_kernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel && !function.isDeclaration();
}

std::vector<Signature> read_signatures(const llvm::Module& module) {
  std::vector<Signature> signatures;
  for (const llvm::Function& function : module)
    if (is_kernel(function))
      signatures.push_back(read_signature(function));
  return signatures;
}

} // namespace headrace::frontend
