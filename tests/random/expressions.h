#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headrace::random_kernels {

/// The elements that an index into an input may choose from. An input has four words for each.
constexpr int input_elements = 8192;

/// Choices that are the same with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) { return least + engine_() % (most - least + 1); }
  bool one_in(int n) { return between(1, n) == 1; }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }

private:
  std::mt19937 engine_;
};

/// An `int` expression whose value is known to lie in a range, so it can index without a mask.
struct Bounded {
  std::string text;
  std::int64_t least;
  std::int64_t most;
  bool is_uniform = false; ///< The same for all work-items of a group.
};

/// Writes expressions that have no side effect and no undefined behaviour, and whose floating-point
/// operations are exact to the last bit and never give an infinity.
class Expressions {
public:
  explicit Expressions(Dice& dice) : dice_(dice) {}

  /// Replaces each placeholder in `pattern`, from left to right:
  ///   $u uint, $l ulong, $f float, $v uint4, $w float4, $c a condition, $k a small constant,
  ///   $i an index into an input, $a an index into a private array, $n a trip count,
  ///   $p a position or counter as it is, $b a uniform bound.
  std::string expand(std::string_view pattern, bool uniform = false, int depth = 2);

  /// From 0 to `size - 1`.
  Bounded index(int size, bool uniform, int depth = 2);

  std::vector<Bounded> integers;       ///< The variables that indices are made from.
  std::vector<std::string> more_uints; ///< Patterns for what only some kernels can read.
  int private_elements = 1;

private:
  std::string placeholder(char kind, bool uniform, int depth);
  Bounded bounded(bool uniform, int depth);

  Dice& dice_;
};

} // namespace headrace::random_kernels
