#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace headrace::frontend {

/// Records in the generated module what only the syntax tree knows about each kernel, and reports
/// an error for a parameter that no device can take.
void describe_kernels(clang::ASTContext& ast, clang::CodeGenerator& generator);

} // namespace headrace::frontend
