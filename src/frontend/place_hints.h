#pragma once

#include "frontend/hardware_hints.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace headrace::frontend {

/// Sees each declaration before code is generated for it. It moves every hint to where the code
/// generator will pass it on, or else warns of it. `hints` must outlive it.
std::unique_ptr<clang::ASTConsumer> make_hint_placer(clang::CompilerInstance& compiler,
                                                     SourceHints& hints);

} // namespace headrace::frontend
