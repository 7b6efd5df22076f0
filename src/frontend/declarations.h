#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace headrace::frontend {

/// Records in the generated module what only the syntax tree knows about each kernel, and reports
/// an error for a parameter that no device can take.
void describe_kernels(clang::ASTContext& ast, clang::CodeGenerator& generator);

/// Whether the program adds an overload to a built-in function.
bool overloads_builtin(const clang::ASTContext& ast);

} // namespace headrace::frontend
