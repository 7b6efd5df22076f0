#include "runtime/print_buffer.h"

#include "runtime/print_format.h"
#include "runtime/print_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <optional>
#include <vector>

// A kernel with a stray pointer can write anything to the buffer, so no size in it is trusted.

namespace headrace {
namespace {

using Bytes = std::span<const std::byte>;
using Kind = PrintArgument::Kind;

/// Keeps a wrong width or precision from asking for gigabytes.
constexpr int widest_field = 1 << 16;

template <class Value>
Value read(Bytes bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

Bytes skip(Bytes bytes, std::uint64_t count) {
  return bytes.subspan(std::min<std::uint64_t>(count, bytes.size()));
}

struct Argument {
  PrintArgument header;
  Bytes data;

  [[nodiscard]] Bytes element(std::size_t index) const {
    return data.subspan(index * header.element_bytes, header.element_bytes);
  }
};

std::optional<Argument> take_argument(Bytes& bytes) {
  const auto header = read<PrintArgument>(bytes);
  const Bytes rest = skip(bytes, sizeof header);
  const std::uint64_t size = std::uint64_t{header.element_bytes} * header.count;
  if (header.element_bytes == 0 || size > rest.size())
    return std::nullopt;
  bytes = skip(rest, (size + print_alignment - 1) / print_alignment * print_alignment);
  return Argument{header, rest.first(size)};
}

/// A width or precision, from the format or from the next argument.
int take_number(std::string_view spelling, Bytes& arguments) {
  int number = 0;
  if (spelling != "*")
    std::from_chars(spelling.data(), spelling.data() + spelling.size(), number);
  else if (const std::optional<Argument> argument = take_argument(arguments))
    number = read<int>(argument->data);
  return std::clamp(number, -widest_field, widest_field);
}

/// Prints values as C does for one conversion.
class Field {
public:
  Field(const Conversion& conversion, Bytes& arguments)
      : flags_(conversion.flags), width_(take_number(conversion.width, arguments)),
        precision_(conversion.precision.empty()
                       ? -1
                       : take_number(conversion.precision.substr(1), arguments)) {}

  template <class Value>
  [[nodiscard]] std::string print(std::string_view type, Value value) const {
    const std::string format = fmt::format("%{}*.*{}", flags_, type);
    const int size = std::snprintf(nullptr, 0, format.c_str(), width_, precision_, value);
    std::string text(std::max(size, 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), width_, precision_, value);
    return text;
  }

private:
  std::string_view flags_;
  int width_;
  int precision_;
};

std::string print_number(const Conversion& conversion, const Field& field, Bytes element) {
  const char letter = conversion.letter;
  if (std::string_view("fFeEgGaA").find(letter) != std::string_view::npos)
    return field.print({&letter, 1},
                       element.size() == 4 ? read<float>(element) : read<double>(element));
  if (letter == 'c')
    return field.print("c", read<int>(element));
  if (letter == 'p')
    return field.print("s", fmt::format("{:#x}", read<std::uint64_t>(element)).c_str());

  // A char or short was promoted to int, and the length says to narrow it again.
  const std::size_t wanted = conversion.length == "hh" ? 1 : conversion.length == "h" ? 2 : 8;
  const std::size_t unused_bits = 64 - 8 * std::min(wanted, element.size());
  const std::uint64_t high = read<std::uint64_t>(element) << unused_bits;
  const std::string type = std::string("ll") + letter;
  if (letter == 'd' || letter == 'i')
    return field.print(type, static_cast<long long>(high) >> unused_bits);
  return field.print(type, static_cast<unsigned long long>(high) >> unused_bits);
}

std::string text_of(const Argument& argument, std::span<const std::string> strings) {
  if (argument.header.kind == Kind::characters)
    return {reinterpret_cast<const char*>(argument.data.data()), argument.data.size()};
  const auto index = read<std::uint32_t>(argument.data);
  const bool is_known = argument.header.kind == Kind::string_index && index < strings.size();
  return is_known ? strings[index] : "(not a string)";
}

std::string convert(const Conversion& conversion, Bytes& arguments,
                    std::span<const std::string> strings) {
  const Field field(conversion, arguments);
  const std::optional<Argument> argument = take_argument(arguments);
  if (!argument)
    return std::string(conversion.spelling);
  if (conversion.letter == 's')
    return field.print("s", text_of(*argument, strings).c_str());
  std::string text;
  for (std::size_t index = 0; index < argument->header.count; ++index)
    text += (index == 0 ? "" : ",") + print_number(conversion, field, argument->element(index));
  return text;
}

struct Record {
  PrintRecord header;
  Bytes arguments;
};

std::vector<Record> find_records(Bytes buffer, std::size_t string_count) {
  const auto asked = read<std::uint64_t>(buffer);
  Bytes rest = skip(buffer, sizeof asked);
  rest = rest.first(std::min<std::uint64_t>(asked, rest.size()));
  std::vector<Record> records;
  for (;;) {
    const auto header = read<PrintRecord>(rest);
    if (header.bytes < sizeof header || header.bytes > rest.size() || header.format >= string_count)
      return records;
    records.push_back({header, rest.first(header.bytes).subspan(sizeof header)});
    rest = rest.subspan(header.bytes);
  }
}

} // namespace

void reset_print_buffer(std::span<std::byte> buffer) {
  std::memset(buffer.data(), 0, sizeof(std::uint64_t));
}

std::string format_print_buffer(std::span<const std::byte> buffer,
                                std::span<const std::string> strings) {
  std::vector<Record> records = find_records(buffer, strings.size());
  std::ranges::sort(records, {}, [](const Record& record) {
    return std::pair(record.header.work_item, record.arguments.data());
  });
  std::string text;
  for (auto [header, arguments] : records) {
    for (const FormatPiece& piece : parse_format(strings[header.format])) {
      if (const auto* conversion = std::get_if<Conversion>(&piece))
        text += convert(*conversion, arguments, strings);
      else
        text += std::get<std::string_view>(piece);
    }
  }
  return text;
}

} // namespace headrace
