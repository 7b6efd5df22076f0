#include "frontend/declarations.h"

#include "frontend/builtin_library.h"
#include "frontend/signatures.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

ScalarType scalar_type(const clang::ASTContext& ast, clang::QualType type) {
  using enum ScalarType;
  const bool is_float = type->isRealFloatingType();
  if (!is_float && (!type->isIntegerType() || type->isBooleanType()))
    return other;
  const bool is_signed = type->isSignedIntegerType();
  switch (ast.getTypeSize(type)) {
  case 8:
    return is_signed ? i8 : u8;
  case 16:
    return is_float ? f16 : is_signed ? i16 : u16;
  case 32:
    return is_float ? f32 : is_signed ? i32 : u32;
  case 64:
    return is_float ? f64 : is_signed ? i64 : u64;
  default:
    return other;
  }
}

ParameterLayout layout_of(const clang::ASTContext& ast, clang::QualType type) {
  if (type->isPointerType())
    type = type->getPointeeType();
  if (type->isIncompleteType())
    return {};
  ParameterLayout layout{.size = ast.getTypeSize(type) / 8};
  if (const auto* atomic = type->getAs<clang::AtomicType>())
    type = atomic->getValueType();
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    layout.components = vector->getNumElements();
    type = vector->getElementType();
  }
  layout.scalar = scalar_type(ast, type);
  return layout;
}

template <class Attribute>
std::string spell_sizes(const clang::ASTContext& ast, const Attribute& attribute) {
  const auto value = [&](const clang::Expr* size) {
    return size->EvaluateKnownConstInt(ast).getZExtValue();
  };
  return fmt::format("{}({},{},{})", attribute.getSpelling(), value(attribute.getXDim()),
                     value(attribute.getYDim()), value(attribute.getZDim()));
}

std::string spell_attributes(const clang::ASTContext& ast, const clang::FunctionDecl& kernel) {
  std::vector<std::string> words;
  for (const clang::Attr* attribute : kernel.attrs()) {
    if (const auto* required = llvm::dyn_cast<clang::ReqdWorkGroupSizeAttr>(attribute))
      words.push_back(spell_sizes(ast, *required));
    else if (const auto* hint = llvm::dyn_cast<clang::WorkGroupSizeHintAttr>(attribute))
      words.push_back(spell_sizes(ast, *hint));
    else if (const auto* type = llvm::dyn_cast<clang::VecTypeHintAttr>(attribute))
      words.push_back("vec_type_hint(" + type->getTypeHint().getAsString() + ")");
  }
  return llvm::join(words, " ");
}

void refuse_opaque_type(clang::DiagnosticsEngine& diagnostics,
                        const clang::ParmVarDecl& parameter) {
  if (parameter.getType()->isOpenCLSpecificType())
    diagnostics.Report(parameter.getLocation(),
                       diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                   "this device has no parameters of type %0"))
        << parameter.getType().getUnqualifiedType();
}

} // namespace

void describe_kernels(clang::ASTContext& ast, clang::CodeGenerator& generator) {
  for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->decls()) {
    const auto* kernel = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (!kernel || !kernel->hasAttr<clang::DeviceKernelAttr>() ||
        !kernel->doesThisDeclarationHaveABody())
      continue;
    std::vector<ParameterLayout> layouts;
    for (const clang::ParmVarDecl* parameter : kernel->parameters()) {
      refuse_opaque_type(ast.getDiagnostics(), *parameter);
      layouts.push_back(layout_of(ast, parameter->getType()));
    }
    const llvm::StringRef name = generator.GetMangledName(clang::GlobalDecl(kernel));
    if (llvm::Function* function = generator.GetModule()->getFunction(name))
      describe_kernel(*function, layouts, spell_attributes(ast, *kernel));
  }
}

bool overloads_builtin(const clang::ASTContext& ast) {
  return llvm::any_of(ast.getTranslationUnitDecl()->decls(), [](const clang::Decl* declaration) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    return function && !function->isImplicit() && function->hasAttr<clang::OverloadableAttr>() &&
           is_builtin_name(function->getName());
  });
}

} // namespace headrace::frontend
