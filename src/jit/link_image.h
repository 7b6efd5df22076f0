#pragma once

#include "runtime/cpu_code.h"

#include <string_view>

namespace headrace::jit {

/// Links an object file into an image that loads at any address without LLVM, so that a cached
/// kernel starts without the compiler. Throws InternalError.
CodeImage link_image(std::string_view object, std::string_view entry);

} // namespace headrace::jit
