#pragma once

#include <llvm/ADT/StringRef.h>

namespace clang {
class AnnotateAttr;
class Attr;
class DiagnosticsEngine;
class SourceLocation;
} // namespace clang

namespace headrace::frontend {

/// Teaches Clang the attributes of the Xilinx dialect, once in a process. Each checks its
/// arguments and leaves an annotation in the words of hardware_hints.h.
void register_xilinx_hints();

/// Null unless `attribute` is such an annotation.
const clang::AnnotateAttr* as_hint(const clang::Attr* attribute);

/// Such as "pipeline".
llvm::StringRef first_word_of(const clang::AnnotateAttr& hint);

/// The attribute that left this annotation, as the source spells it.
llvm::StringRef spelling_of(const clang::AnnotateAttr& hint);

void warn_ignored(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation place,
                  llvm::StringRef spelling, llvm::StringRef reason);

} // namespace headrace::frontend
