// Conversions and integer products, against arithmetic that is wide enough to be exact.

#include "frontend/scalar_kernel.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace headrace::frontend {
namespace {

using Exact = long double;

struct Mode {
  const char* suffix;
  Exact (*round)(Exact);
};

constexpr Mode modes[] = {{"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

/// Numbers on and around each power of two, and others of every size, as far as T holds them.
template <class T>
std::vector<T> edges() {
  std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed)
  std::vector<T> values;
  const auto add = [&](Exact value) {
    using Limits = std::numeric_limits<T>;
    for (const Exact x : {value, -value})
      if (x >= Limits::lowest() && x <= Limits::max())
        values.push_back(static_cast<T>(x));
  };
  for (int exponent = -30; exponent <= 65; ++exponent) {
    for (const Exact step : {-1.0, -0.5, 0.0, 0.5, 1.0})
      add(ldexpl(1, exponent) + step);
    for (const int dropped : {0, 0, 30, 39, 52, 52, 60})
      add(ldexpl(random() >> dropped << dropped, exponent - 64));
  }
  if constexpr (std::is_floating_point_v<T>)
    values.insert(values.end(), {NAN, INFINITY, -INFINITY, 65504, 65519, 65520, -65520,
                                 std::numeric_limits<T>::denorm_min()});
  return values;
}

template <class T>
T saturated(Exact x) {
  using Limits = std::numeric_limits<T>;
  return std::isnan(x) ? 0 : static_cast<T>(std::clamp<Exact>(x, Limits::min(), Limits::max()));
}

/// To so many significant bits, none of them below 2^lowest.
Exact rounded(Exact x, const Mode& mode, int digits, int lowest) {
  if (x == 0 || !std::isfinite(x))
    return x;
  const int unit = std::max(ilogbl(x) + 1 - digits, lowest);
  return ldexpl(mode.round(ldexpl(x, -unit)), unit);
}

template <class To, class From>
void check_conversion() {
  const std::vector<From> xs = edges<From>();
  for (const Mode& mode : modes) {
    const std::string suffix = std::string(std::is_integral_v<To> ? "_sat" : "") + mode.suffix;
    const std::string call =
        fmt::format("convert_{}2{}(({}2)(0, x)).y", opencl_name<To>(), suffix, opencl_name<From>());
    const std::vector<To> found = evaluate<To>(call, xs, xs, xs);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      using Limits = std::numeric_limits<To>;
      if constexpr (std::is_integral_v<To>)
        ASSERT_EQ(found[i], saturated<To>(mode.round(xs[i]))) << call << " of " << +xs[i];
      else if (!std::isnan(xs[i]))
        ASSERT_EQ(found[i],
                  rounded(xs[i], mode, Limits::digits, Limits::min_exponent - Limits::digits))
            << call << " of " << +xs[i];
    }
  }
}

template <class T>
class Integers : public testing::Test {};
using IntegerTypes = testing::Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                    std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(Integers, IntegerTypes);

TYPED_TEST(Integers, SaturateFromFloatingPointAndTakeNanForZero) {
  check_conversion<TypeParam, float>();
  check_conversion<TypeParam, double>();
}

TYPED_TEST(Integers, BecomeFloatingPointInEveryRoundingMode) {
  check_conversion<float, TypeParam>();
  check_conversion<double, TypeParam>();
}

TYPED_TEST(Integers, HaveExactHighAndSaturatedProducts) {
  using T = TypeParam;
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  const std::vector<T> values = edges<T>();
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed)
  std::vector<T> xs, ys, zs;
  for (int i = 0; i < 20'000; ++i)
    for (std::vector<T>* operands : {&xs, &ys, &zs})
      operands->push_back(values[random() % values.size()]);

  const std::vector<T> highs = evaluate<T>("mad_hi(x, y, z)", xs, ys, zs);
  const std::vector<T> sums = evaluate<T>("mad_sat(x, y, z)", xs, ys, zs);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const Wide product = static_cast<Wide>(xs[i]) * ys[i];
    ASSERT_EQ(highs[i], static_cast<T>((product >> 8 * sizeof(T)) + zs[i]));
    ASSERT_EQ(sums[i], saturated<T>(static_cast<Exact>(product + zs[i])));
  }
}

TEST(Doubles, BecomeFloatsInEveryRoundingMode) {
  check_conversion<float, double>();
}

Exact half_value(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const Exact size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0 ? ldexpl(fraction, -24)
                                     : ldexpl(1024 + fraction, exponent - 25);
  return bits >> 15 ? -size : size;
}

bool same(Exact a, Exact b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

TEST(Halves, AllLoadExactly) {
  std::vector<std::uint16_t> xs(1 << 16);
  std::iota(xs.begin(), xs.end(), 0);
  const auto found = evaluate<float>("vload_half(i, (global half*)xs)", xs, xs, xs);
  for (const std::uint16_t x : xs)
    ASSERT_PRED2(same, found[x], half_value(x));
}

template <class T>
void check_half_stores() {
  const std::vector<T> xs = edges<T>();
  for (const Mode& mode : modes) {
    const auto found = evaluate<std::uint16_t>(
        fmt::format("(vstore_half{}(x, i, (global half*)results), results[i])", mode.suffix), xs,
        xs, xs);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      Exact expected = rounded(xs[i], mode, 11, -24);
      if (std::isfinite(expected) && fabsl(expected) > 65504) {
        const bool rounds_outwards = mode.round(copysignl(0.75, expected)) != 0;
        expected = copysignl(rounds_outwards ? INFINITY : 65504, expected);
      }
      ASSERT_PRED2(same, half_value(found[i]), expected) << mode.suffix << " of " << xs[i];
    }
  }
}

TEST(Halves, StoreInEveryRoundingMode) {
  check_half_stores<float>();
  check_half_stores<double>();
}

} // namespace
} // namespace headrace::frontend
