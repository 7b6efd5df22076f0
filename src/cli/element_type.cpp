#include "cli/element_type.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace headrace::cli {
namespace {

/// The standard library neither reads nor prints halves.
template <class T>
using Standard = std::conditional_t<std::is_same_v<T, _Float16>, float, T>;

template <class T>
Standard<T> load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void store(T value, std::byte* bytes) {
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
bool parse(std::string_view text, std::byte* bytes) {
  std::optional<Standard<T>> number = parse_number<Standard<T>>(text);
  if constexpr (std::is_integral_v<T>) {
    if (text.starts_with("0x"))
      number = parse_number<T>(text.substr(2), 16);
  }
  if (!number)
    return false;
  store(static_cast<T>(*number), bytes);
  return std::isinf(load<T>(bytes)) == std::isinf(*number);
}

template <class T>
void from_random(std::uint64_t bits, std::byte* bytes) {
  if constexpr (std::is_integral_v<T>) {
    store(static_cast<T>(bits % 100), bytes);
  } else {
    // No more digits than the type holds, or rounding could give 1.
    constexpr int digits = sizeof(T) == 2 ? 11 : std::numeric_limits<Standard<T>>::digits;
    store(static_cast<T>(static_cast<double>(bits >> (64 - digits)) / (1ULL << digits)), bytes);
  }
}

template <class T>
constexpr ElementType describe(ScalarType scalar, std::string_view name,
                               std::string_view numpy_name) {
  return {.scalar = scalar,
          .name = name,
          .numpy_name = numpy_name,
          .numpy_kind = numpy_name[0],
          .size = sizeof(T),
          .parse = parse<T>,
          .format = [](const std::byte* bytes) { return fmt::format("{}", load<T>(bytes)); },
          .to_double = [](const std::byte* bytes) { return static_cast<double>(load<T>(bytes)); },
          .from_random = from_random<T>};
}

constexpr std::array types{
    describe<std::int8_t>(ScalarType::i8, "char", "int8"),
    describe<std::uint8_t>(ScalarType::u8, "uchar", "uint8"),
    describe<std::int16_t>(ScalarType::i16, "short", "int16"),
    describe<std::uint16_t>(ScalarType::u16, "ushort", "uint16"),
    describe<std::int32_t>(ScalarType::i32, "int", "int32"),
    describe<std::uint32_t>(ScalarType::u32, "uint", "uint32"),
    describe<std::int64_t>(ScalarType::i64, "long", "int64"),
    describe<std::uint64_t>(ScalarType::u64, "ulong", "uint64"),
    describe<_Float16>(ScalarType::f16, "half", "float16"),
    describe<float>(ScalarType::f32, "float", "float32"),
    describe<double>(ScalarType::f64, "double", "float64"),
};

} // namespace

std::span<const ElementType> element_types() {
  return types;
}

const ElementType* find_element_type(ScalarType scalar) {
  const auto* found = std::ranges::find(types, scalar, &ElementType::scalar);
  return found == types.end() ? nullptr : found;
}

} // namespace headrace::cli
