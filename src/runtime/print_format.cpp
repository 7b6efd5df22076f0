#include "runtime/print_format.h"

#include <algorithm>

namespace headrace {
namespace {

constexpr std::string_view digits = "0123456789";

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  return take(text, text.find_first_not_of(characters));
}

std::string_view take_number(std::string_view& text) {
  return text.starts_with('*') ? take(text, 1) : take_any_of(text, digits);
}

FormatPiece take_conversion(std::string_view& text) {
  const std::string_view start = text;
  take(text, 1);
  Conversion conversion;
  conversion.flags = take_any_of(text, "-+ #0");
  conversion.width = take_number(text);
  if (text.starts_with('.')) {
    const char* point = take(text, 1).data();
    conversion.precision = {point, 1 + take_number(text).size()};
  }
  // The argument knows its own length.
  if (text.starts_with('v')) {
    take(text, 1);
    take_any_of(text, digits);
  }
  conversion.length = take_any_of(text, "hlzjt");
  const std::string_view letter = take(text, 1);
  conversion.spelling = start.substr(0, start.size() - text.size());
  if (letter == "%")
    return letter;
  if (letter.find_first_of("diouxXfFeEgGaAcsp") != 0)
    return conversion.spelling;
  conversion.letter = letter.front();
  return conversion;
}

} // namespace

std::vector<FormatPiece> parse_format(std::string_view format) {
  std::vector<FormatPiece> pieces;
  while (!format.empty())
    pieces.push_back(format.starts_with('%') ? take_conversion(format)
                                             : take(format, format.find('%')));
  return pieces;
}

std::vector<bool> text_arguments(std::string_view format) {
  std::vector<bool> texts;
  for (const FormatPiece& piece : parse_format(format)) {
    if (const auto* conversion = std::get_if<Conversion>(&piece)) {
      texts.insert(texts.end(), std::ranges::count(conversion->spelling, '*'), false);
      texts.push_back(conversion->letter == 's');
    }
  }
  return texts;
}

} // namespace headrace
