#pragma once

#include <string_view>

// What a compiler would read from its installation. A null byte follows each.

namespace headrace::frontend {

/// OpenCL C's types and macros.
std::string_view base_header();

/// A declaration of every built-in function.
std::string_view declarations_header();

/// The built-in functions, in the format of builtin_archive.h.
std::string_view builtin_archive();

} // namespace headrace::frontend
