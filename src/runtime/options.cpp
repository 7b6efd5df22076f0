#include "runtime/options.h"

#include "support/error.h"

#include <fmt/core.h>

#include <utility>

namespace headrace {
namespace {

bool is_space(char c) {
  return std::string_view(" \t\n\r\f\v").find(c) != std::string_view::npos;
}

/// Whether a backslash before `c` stands for `c` alone, inside the given quote (0 for none).
bool escapes(char c, char quote) {
  return quote == 0 || (quote == '"' && (c == '"' || c == '\\'));
}

} // namespace

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.emplace_back();

    if (c == '\\' && i + 1 < text.size() && escapes(text[i + 1], quote))
      words.back() += text[++i];
    else if (quote == 0 && (c == '"' || c == '\''))
      quote = c;
    else if (quote != 0 && c == quote)
      quote = 0;
    else
      words.back() += c;
  }
  if (quote != 0)
    throw InputError(fmt::format("the build options lack a closing {}", quote));
  return words;
}

} // namespace headrace
