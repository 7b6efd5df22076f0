#include "cli/npy.h"

#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace headrace::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t npos = std::string_view::npos;

[[noreturn]] void refuse_header() {
  throw InputError("its .npy header is damaged");
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The text of the Python value that follows `key` in the header's dictionary.
std::string_view field(std::string_view header, std::string_view key) {
  const std::string label = fmt::format("'{}':", key);
  const std::size_t found = header.rfind(label);
  if (found == npos)
    refuse_header();
  const std::string_view rest = header.substr(found + label.size());
  int depth = 0;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    depth += (rest[i] == '(' || rest[i] == '[') - (rest[i] == ')' || rest[i] == ']');
    if (depth == 0 && (rest[i] == ',' || rest[i] == '}'))
      return trim(rest.substr(0, i));
  }
  refuse_header();
}

Shape parse_shape(std::string_view tuple) {
  if (!tuple.starts_with('(') || !tuple.ends_with(')'))
    refuse_header();
  Shape shape;
  for (std::string_view item : split(tuple.substr(1, tuple.size() - 2), ',')) {
    item = trim(item.substr(0, item.find('L'))); // Python 2 marked its long integers.
    if (const auto length = parse_number<std::uint64_t>(item))
      shape.push_back(*length);
    else if (!item.empty())
      refuse_header();
  }
  if (std::ranges::count(shape, 0) > 0)
    throw InputError("it holds an empty array");
  return shape;
}

/// What one entry of the file's array is made of.
struct Entry {
  const ElementType* type;
  std::size_t parts = 1;
  bool is_big_endian = false;
};

/// A record's size is not written down, so it is worked out from the size of the data.
Entry parse_entry(std::string_view descr, const Shape& shape, std::size_t data_size) {
  const ElementType* uchar = find_element_type(ScalarType::u8);
  if (descr.starts_with('[') && descr.find("'|O'") == npos && descr.find("'>") == npos)
    return {uchar, std::max<std::size_t>(data_size / array_bytes(*uchar, shape), 1)};
  if (descr == "'|b1'")
    return {uchar};
  for (const ElementType& type : element_types()) {
    for (const char order : {'<', '>', '|', '='}) {
      if (descr == fmt::format("'{}{}{}'", order, type.numpy_kind, type.size))
        return {&type, 1, order == '>'};
      if (type.numpy_kind == 'f' && descr == fmt::format("'{}c{}'", order, 2 * type.size))
        return {&type, 2, order == '>'};
    }
  }
  throw InputError(fmt::format("OpenCL has no type like its dtype {:.80}", descr));
}

/// Copies entries that are in column-major order.
void transpose(std::string_view data, const Shape& shape, std::size_t entry_size, std::byte* to) {
  const std::size_t count = data.size() / entry_size;
  for (std::size_t from = 0; from < count; ++from) {
    std::size_t place = 0;
    std::size_t rest = from;
    for (const std::uint64_t length : shape) {
      place = place * length + rest % length;
      rest /= length;
    }
    std::memcpy(to + place * entry_size, &data[from * entry_size], entry_size);
  }
}

} // namespace

Array parse_npy(std::string_view file) {
  if (!file.starts_with(magic) || file.size() < magic.size() + 6)
    throw InputError("it is not a .npy file");
  const int version = static_cast<unsigned char>(file[magic.size()]);
  if (version < 1 || version > 3)
    throw InputError(fmt::format("it is of .npy version {}, and only 1 to 3 are known", version));
  file.remove_prefix(magic.size() + 2);

  const std::size_t length_size = version == 1 ? 2 : 4;
  std::uint32_t header_size = 0;
  std::memcpy(&header_size, file.data(), length_size);
  file.remove_prefix(length_size);
  if (header_size > file.size())
    refuse_header();
  const std::string_view header = file.substr(0, header_size);
  const std::string_view data = file.substr(header_size);

  const Shape shape = parse_shape(field(header, "shape"));
  const Entry entry = parse_entry(field(header, "descr"), shape, data.size());
  Shape full_shape = shape;
  if (entry.parts > 1)
    full_shape.push_back(entry.parts);
  if (const std::size_t size = array_bytes(*entry.type, full_shape); size != data.size())
    throw InputError(
        fmt::format("it has {} bytes of data where its header calls for {}", data.size(), size));

  Array array(*entry.type, full_shape);
  if (field(header, "fortran_order") == "True")
    transpose(data, shape, entry.type->size * entry.parts, array.element(0));
  else
    std::memcpy(array.element(0), data.data(), data.size());
  for (std::size_t i = 0; entry.is_big_endian && i < array.count(); ++i)
    std::reverse(array.element(i), array.element(i + 1));
  return array;
}

std::string npy_header(const Array& array) {
  constexpr std::size_t alignment = 64;
  const ElementType& type = array.type();
  std::string text =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  type.size == 1 ? '|' : '<', type.numpy_kind, type.size,
                  fmt::join(array.shape(), ", "), array.shape().size() == 1 ? "," : "");
  const std::size_t prefix = magic.size() + 4;
  text.append(alignment - 1 - (prefix + text.size()) % alignment, ' ').push_back('\n');
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size()) +
         static_cast<char>(text.size() >> 8) + text;
}

} // namespace headrace::cli
