#pragma once

#include "cli/array.h"

#include <string>
#include <string_view>

// NumPy's .npy files, as numpy.lib.format describes them.

namespace headrace::cli {

/// Reads any version, byte order and memory order. Booleans become uchar. A complex number becomes
/// a last dimension of two reals, and a record a last dimension of its bytes. Throws InputError.
Array parse_npy(std::string_view file);

/// What precedes the array's bytes in its file.
std::string npy_header(const Array& array);

} // namespace headrace::cli
