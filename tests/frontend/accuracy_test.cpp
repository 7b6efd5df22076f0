// The maths functions against the C library's in long double, within the specification's limits.

#include "frontend/scalar_kernel.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace headrace::frontend {
namespace {

using Exact = long double;
constexpr Exact pi = std::numbers::pi_v<Exact>;

struct Function {
  const char* expression;
  Exact (*exact)(Exact x, Exact y);
  double ulps;
  /// The half_ functions: only for float, and free to flush subnormal numbers.
  bool is_estimate = false;
};

void PrintTo(const Function& function, std::ostream* stream) {
  *stream << function.expression;
}

template <Exact (*function)(Exact)>
Exact of_x(Exact x, Exact) {
  return function(x);
}

Exact whole(Exact y) {
  return std::isnan(y) ? 0 : std::trunc(std::clamp<Exact>(y, INT32_MIN, INT32_MAX));
}

Exact powr(Exact x, Exact y) {
  const bool is_undefined = x < 0 || std::isnan(x) || std::isnan(y) ||
                            (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return is_undefined ? NAN : powl(fabsl(x), y);
}

Exact rootn(Exact x, Exact y) {
  const bool is_odd = fmodl(whole(y), 2) != 0;
  if (whole(y) == 0 || (x < 0 && !is_odd))
    return NAN;
  return copysignl(powl(fabsl(x), 1 / whole(y)), is_odd ? x : 1);
}

Exact sinpi(Exact x) {
  const Exact rest = remainderl(x, 1);
  return rest == 0 ? copysignl(0, x) : sinl(pi * rest) * (fmodl(x - rest, 2) == 0 ? 1 : -1);
}

Exact cospi(Exact x) {
  return sinl(pi * (0.5 - fabsl(remainderl(x, 2))));
}

/// The seven lowest bits of the quotient that `remainder` uses, with its sign.
Exact quotient_bits(Exact x, Exact y) {
  if (std::isnan(remainderl(x, y)))
    return 0;
  const Exact rest = fmodl(x, 128 * y);
  return fmodl((rest - remainderl(rest, y)) / y, 128) + 0;
}

Exact reciprocal_root(Exact x) {
  return 1 / sqrtl(x);
}

// clang-format off
constexpr Function functions[] = {
    {"exp(x)", of_x<expl>, 3}, {"exp2(x)", of_x<exp2l>, 3}, {"exp10(x)", of_x<exp10l>, 3},
    {"expm1(x)", of_x<expm1l>, 3},
    {"log(x)", of_x<logl>, 3}, {"log2(x)", of_x<log2l>, 3}, {"log10(x)", of_x<log10l>, 3},
    {"log1p(x)", of_x<log1pl>, 2},
    {"pow(x, y)", powl, 16}, {"powr(x, y)", powr, 16},
    {"pown(x, convert_int_sat(y))", [](Exact x, Exact y) { return powl(x, whole(y)); }, 16},
    {"rootn(x, convert_int_sat(y))", rootn, 16},
    {"sin(x)", of_x<sinl>, 4}, {"cos(x)", of_x<cosl>, 4}, {"tan(x)", of_x<tanl>, 5},
    {"sincos(x, &z)", of_x<sinl>, 4}, {"(sincos(x, &z), z)", of_x<cosl>, 4},
    {"atan(x)", of_x<atanl>, 5}, {"atan2(x, y)", atan2l, 6},
    {"atanpi(x)", [](Exact x, Exact) { return atanl(x) / pi; }, 5},
    {"asinpi(x)", [](Exact x, Exact) { return asinl(x) / pi; }, 5},
    {"acospi(x)", [](Exact x, Exact) { return acosl(x) / pi; }, 5},
    {"atan2pi(x, y)", [](Exact x, Exact y) { return atan2l(x, y) / pi; }, 6},
    {"sinpi(x)", of_x<sinpi>, 4}, {"cospi(x)", of_x<cospi>, 4},
    {"tanpi(x)", [](Exact x, Exact) { return sinpi(x) / cospi(x); }, 6},
    {"({ int n; remquo(x, y, &n); n; })", quotient_bits, 0},
    {"fdim(x, y)", fdiml, 0.5},
    {"modf(x, &z)", [](Exact x, Exact y) { return modfl(x, &y); }, 0},
    {"asin(x)", of_x<asinl>, 4}, {"acos(x)", of_x<acosl>, 4},
    {"sinh(x)", of_x<sinhl>, 4}, {"cosh(x)", of_x<coshl>, 4}, {"tanh(x)", of_x<tanhl>, 5},
    {"asinh(x)", of_x<asinhl>, 4}, {"acosh(x)", of_x<acoshl>, 4}, {"atanh(x)", of_x<atanhl>, 5},
    {"erf(x)", of_x<erfl>, 16}, {"erfc(x)", of_x<erfcl>, 16}, {"tgamma(x)", of_x<tgammal>, 16},
    {"cbrt(x)", of_x<cbrtl>, 2}, {"rsqrt(x)", of_x<reciprocal_root>, 2},
    {"hypot(x, y)", hypotl, 4}, {"fmod(x, y)", fmodl, 0}, {"remainder(x, y)", remainderl, 0},
    {"logb(x)", of_x<logbl>, 0}, {"round(x)", of_x<roundl>, 0},
    {"ldexp(x, convert_int_sat(y))",
     [](Exact x, Exact y) { return ldexpl(x, static_cast<int>(whole(y))); }, 0.5},
    {"({ int n; z = frexp(x, &n); ldexp(z, n); })", [](Exact x, Exact) { return x; }, 0},
    {"fmin(x, y) + 0", [](Exact x, Exact y) { return fminl(x, y) + 0; }, 0},
    {"fmax(x, y) + 0", [](Exact x, Exact y) { return fmaxl(x, y) + 0; }, 0},
    {"half_exp(x)", of_x<expl>, 8192, true}, {"half_exp2(x)", of_x<exp2l>, 8192, true},
    {"half_exp10(x)", of_x<exp10l>, 8192, true}, {"half_log(x)", of_x<logl>, 8192, true},
    {"half_log2(x)", of_x<log2l>, 8192, true}, {"half_log10(x)", of_x<log10l>, 8192, true},
    {"half_powr(x, y)", powr, 8192, true}, {"half_sin(x)", of_x<sinl>, 8192, true}};
// clang-format on

template <class T>
struct Samples {
  std::vector<T> xs;
  std::vector<T> ys;

  void add(Exact x, Exact y) {
    xs.push_back(static_cast<T>(x));
    ys.push_back(static_cast<T>(y));
  }
};

template <class T>
void add_special_pairs(Samples<T>& samples) {
  using Limits = std::numeric_limits<T>;
  // The last is the double nearest to a multiple of pi/2.
  const std::vector<Exact> sizes = {0,
                                    0.5,
                                    1,
                                    2,
                                    3,
                                    1e9,
                                    pi,
                                    INFINITY,
                                    NAN,
                                    Limits::max(),
                                    Limits::min(),
                                    Limits::denorm_min(),
                                    logl(Limits::max()),
                                    logl(Limits::max()) + 0.69L,
                                    16367173 * 0x1p72L,
                                    6381956970095103 * 0x1p797L};
  for (const Exact x : sizes)
    for (const Exact y : sizes)
      for (const int signs : {0, 1, 2, 3})
        samples.add(signs & 1 ? -x : x, signs & 2 ? -y : y);
}

template <class T>
Samples<T> make_samples(std::size_t rounds) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  std::mt19937_64 random(7); // NOLINT(bugprone-random-generator-seed)
  const auto any = [&] { return std::bit_cast<T>(static_cast<Bits>(random())); };
  const auto within = [&](Exact size) { return size * (random() * 0x1p-63L - 1); };
  const auto sized = [&](Exact exponents) { return within(exp2l(within(exponents))); };
  const Exact ln_limit = -logl(std::numeric_limits<T>::denorm_min()) + 1;

  Samples<T> samples;
  add_special_pairs(samples);
  for (std::size_t round = 0; round < rounds; ++round) {
    samples.add(any(), any());
    samples.add(any(), roundl(within(ln_limit * 3)));
    samples.add(within(ln_limit), sized(4));
    samples.add(within(2), within(2));
    samples.add(sized(6), roundl(within(40)));
    samples.add(sized(45), sized(45));
    samples.add(roundl(sized(30)) * pi / 2, 1);
    samples.add(sized(12) * std::numeric_limits<T>::min(),
                sized(12) * std::numeric_limits<T>::min());
    // Powers from underflow to overflow, where an error in the logarithm counts most.
    for (const Exact x : {1 + within(0.5), 1 + sized(12) / 4096})
      samples.add(x, within(ln_limit) / logl(x));
  }
  return samples;
}

template <class T>
double ulps_between(T found, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(found) || std::isnan(exact))
    return std::isnan(found) && std::isnan(exact) ? 0 : INFINITY;
  if (exact == 0 || std::isinf(exact))
    return found == exact && std::signbit(found) == std::signbit(exact) ? 0 : INFINITY;
  // Infinity counts as the number after the largest.
  const Exact beyond = ldexpl(1, Limits::max_exponent);
  const Exact difference =
      std::clamp<Exact>(found, -beyond, beyond) - std::clamp(exact, -beyond, beyond);
  const int exponent =
      std::clamp(ilogbl(exact), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return static_cast<double>(ldexpl(fabsl(difference), Limits::digits - 1 - exponent));
}

template <class T>
void check(const Function& function, std::size_t rounds) {
  const auto [xs, ys] = make_samples<T>(rounds);
  std::vector<Exact> exact(xs.size());
  std::ranges::transform(xs, ys, exact.begin(), function.exact);
  const auto is_tiny = [](Exact x) {
    return x != 0 && fabsl(x) < 1.001 * std::numeric_limits<T>::min();
  };
  for (const bool fuse : {true, false}) {
    const std::vector<T> found = evaluate<T>(function.expression, xs, ys, ys, {fuse});
    double worst = 0;
    std::size_t place = 0;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      if (function.is_estimate && (is_tiny(xs[i]) || is_tiny(exact[i])))
        continue;
      if (const double error = ulps_between(found[i], exact[i]); error > worst)
        std::tie(worst, place) = std::pair(error, i);
    }
    const std::string variant = opencl_name<T>() + (fuse ? "_fused" : "_unfused");
    testing::Test::RecordProperty(variant, fmt::format("{:.2f}", worst));
    EXPECT_LE(worst, function.ulps)
        << fmt::format("{}: x = {}, y = {} gives {}, not {}", variant, xs[place], ys[place],
                       found[place], exact[place]);
  }
}

class Accuracy : public testing::TestWithParam<Function> {
protected:
  static void check_all_types(std::size_t rounds) {
    check<float>(GetParam(), rounds);
    if (!GetParam().is_estimate)
      check<double>(GetParam(), rounds);
  }
};

TEST_P(Accuracy, IsWithinTheLimit) {
  check_all_types(2'000);
}

// Takes minutes. Run it after changing a function; --gtest_output=json gives the worst errors.
TEST_P(Accuracy, DISABLED_IsWithinTheLimitOnAMillionSamples) {
  check_all_types(100'000);
}

INSTANTIATE_TEST_SUITE_P(Maths, Accuracy, testing::ValuesIn(functions));

TEST(NativeFunctions, HaveASmallAbsoluteErrorOverATurn) {
  std::vector<float> xs;
  for (int i = -4096; i <= 4096; ++i)
    xs.push_back(static_cast<float>(pi * i / 4096));
  const auto sines = evaluate<float>("native_sin(x)", xs, xs, xs);
  const auto cosines = evaluate<float>("native_cos(x)", xs, xs, xs);
  const auto tangents = evaluate<float>("native_tan(x / 4)", xs, xs, xs);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    ASSERT_NEAR(sines[i], std::sin(xs[i]), 2e-6);
    ASSERT_NEAR(cosines[i], std::cos(xs[i]), 2e-6);
    ASSERT_NEAR(tangents[i], std::tan(xs[i] / 4), 4e-6);
  }
}

TEST(Powers, AreExactWhereOneExpectsIt) {
  const std::vector<float> xs = {10, 2, 2, 3, 9, -2, 7.5F};
  const std::vector<float> ys = {2, 10, -3, 3, 0.5F, 5, 1};
  EXPECT_EQ(evaluate<float>("pow(x, y)", xs, ys, ys),
            (std::vector<float>{100, 1024, 0.125F, 27, 3, -32, 7.5F}));
}

TEST(Lengths, NeitherOverflowNorUnderflow) {
  const std::vector<float> xs = {1, 0x1p100F, 0x1p-140F, 0};
  EXPECT_EQ(evaluate<float>("length((float3)(2, 3, 6) * x) / 7", xs, xs, xs), xs);
}

} // namespace
} // namespace headrace::frontend
