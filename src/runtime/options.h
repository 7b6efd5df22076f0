#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headrace {

/// Cuts build options into words as a shell does, with its quotes and backslashes but with no
/// expansion. Throws InputError if a quote is left open.
std::vector<std::string> split_options(std::string_view text);

} // namespace headrace
