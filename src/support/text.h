#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

namespace headrace {

/// The pieces between separators, empty ones too.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

/// None unless all of `text` is a number that fits. `format` is as for std::from_chars.
template <class Number, class... Format>
std::optional<Number> parse_number(std::string_view text, Format... format) {
  Number number{};
  const char* first = text.data();
  const char* last = first + text.size();
  const auto [end, error] = std::from_chars(first, last, number, format...);
  if (error != std::errc{} || end != last)
    return std::nullopt;
  return number;
}

} // namespace headrace
