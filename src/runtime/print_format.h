#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace headrace {

/// One `%` of a format of OpenCL C's printf.
struct Conversion {
  std::string_view spelling; ///< All of it.
  std::string_view flags;
  std::string_view width;     ///< Digits, `*` or nothing.
  std::string_view precision; ///< The same after a point, or nothing.
  std::string_view length;    ///< Such as `hh`.
  char letter = 0;
};

using FormatPiece = std::variant<std::string_view, Conversion>;

/// Cuts a format into text and conversions. One that is malformed counts as text.
std::vector<FormatPiece> parse_format(std::string_view format);

/// For each argument that the format takes, whether it is a string.
std::vector<bool> text_arguments(std::string_view format);

} // namespace headrace
