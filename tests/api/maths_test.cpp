#include "api/fixture.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <random>

// The functions that a device may compute in a way of its own, against OpenCL's error limits.

namespace headrace::test {
namespace {

struct Function {
  const char* expression; ///< Of the floats x and y.
  double ulps;
  double (*exact)(double x, double y);
};

const Function functions[] = {
    {"x / y", 2.5, [](double x, double y) { return x / y; }},
    {"x / 41.0f", 2.5, [](double x, double) { return x / 41; }},
    {"1 / x", 2.5, [](double x, double) { return 1 / x; }},
    {"sqrt(x)", 3, [](double x, double) { return std::sqrt(x); }},
    {"rsqrt(x)", 2, [](double x, double) { return 1 / std::sqrt(x); }},
    {"rsqrt(x + 1)", 2, [](double x, double) { return 1 / std::sqrt(double{float(x) + 1}); }},
    {"exp(x)", 3, [](double x, double) { return std::exp(x); }},
    {"exp2(x)", 3, [](double x, double) { return std::exp2(x); }},
    {"exp10(x)", 3, [](double x, double) { return std::pow(10, x); }},
    {"log(x)", 3, [](double x, double) { return std::log(x); }},
    {"pow(x, y)", 16, [](double x, double y) { return std::pow(x, y); }},
    {"pown(x, -7)", 16, [](double x, double) { return std::pow(x, -7); }},
    {"rootn(x, 3)", 16, [](double x, double) { return std::cbrt(x); }},
    {"sin(x)", 4, [](double x, double) { return std::sin(x); }},
    {"cos(x)", 4, [](double x, double) { return std::cos(x); }},
    {"tanh(x)", 5, [](double x, double) { return std::tanh(x); }},
    {"(float)exp((double)x)", 1, [](double x, double) { return std::exp(x); }},
};

/// Their accuracy is the device's choice, so these only have to be the right function.
const Function natives[] = {
    {"native_divide(x, y)", 0, [](double x, double y) { return x / y; }},
    {"native_recip(x)", 0, [](double x, double) { return 1 / x; }},
    {"native_sqrt(x) + native_rsqrt(y)", 0,
     [](double x, double y) { return sqrt(x) + 1 / sqrt(y); }},
    {"native_exp(x) + half_exp(y)", 0, [](double x, double y) { return exp(x) + exp(y); }},
    {"native_exp10(x)", 0, [](double x, double) { return std::pow(10, x); }},
    {"native_log(x) + native_log10(y)", 0, [](double x, double y) { return log(x) + log10(y); }},
    {"native_powr(x, y)", 0, [](double x, double y) { return std::pow(x, y); }},
    {"native_sin(x) - native_cos(y)", 0, [](double x, double y) { return sin(x) - cos(y); }},
    {"native_tan(x)", 0, [](double x, double) { return std::tan(x); }},
};

double error_in_ulps(float got, double exact) {
  if (std::isnan(exact) || std::isnan(got))
    return std::isnan(exact) && std::isnan(got) ? 0 : INFINITY;
  // Infinity counts as the number after the largest.
  const auto finite = [](double value) { return std::clamp(value, -0x1p128, 0x1p128); };
  const int exponent = std::clamp(std::ilogb(exact), FLT_MIN_EXP - 1, FLT_MAX_EXP - 1);
  return std::ldexp(std::abs(finite(got) - finite(exact)), FLT_MANT_DIG - 1 - exponent);
}

/// Pairs: of special values, and then of any bits, of moderate size and near one in turn.
std::vector<float> operands() {
  std::vector<float> values;
  const float special[] = {0,       -0.0F,        1,        -1,        0.5, 3, FLT_MAX,
                           FLT_MIN, FLT_TRUE_MIN, INFINITY, -INFINITY, NAN};
  for (const float x : special)
    for (const float y : special)
      values.insert(values.end(), {x, y});
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
  const auto any = [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(random())); };
  std::uniform_real_distribution<float> moderate(-130, 130);
  for (int i = 0; i < 10'000; ++i)
    values.insert(values.end(), {any(), any(), moderate(random), moderate(random) / 6,
                                 1 + moderate(random) / 400, moderate(random) * 3});
  return values;
}

class Computing : public OnDevice {
protected:
  /// Calls `check` with each function, its operands and its result.
  void compute(std::span<const Function> table, const std::vector<float>& pairs,
               const char* options, const auto& check) {
    std::string source = "kernel void k(global float2* in, global float* out) {"
                         "float x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;"
                         "out += get_global_id(0) * " +
                         std::to_string(table.size()) + ";";
    for (const Function& function : table)
      source += std::string("*out++ = ") + function.expression + ";";
    cl_kernel kernel = make_kernel(source + "}", options);
    Ints bits(pairs.size());
    std::ranges::transform(pairs, bits.begin(), std::bit_cast<cl_int, float>);
    cl_mem out = make_buffer(Ints(pairs.size() / 2 * table.size()));
    set_arguments(kernel, make_buffer(bits), out);
    ok(launch(kernel, pairs.size() / 2));
    const Ints results = read(out);
    for (size_t i = 0; i < results.size(); ++i)
      check(table[i % table.size()], pairs[i / table.size() * 2], pairs[i / table.size() * 2 + 1],
            std::bit_cast<float>(results[i]));
  }

  void expect_within_limits(std::span<const Function> table, const char* options) {
    std::map<std::string, std::string> failures;
    compute(table, operands(), options, [&](const Function& function, float x, float y, float got) {
      if (const double error = error_in_ulps(got, function.exact(x, y)); error > function.ulps)
        failures[function.expression] = testing::PrintToString(std::tuple(x, y, got, error));
    });
    EXPECT_THAT(failures, testing::IsEmpty()) << "as x, y, the result and its error in ulps";
  }
};

FOR_EACH_DEVICE(Maths, Computing);

TEST_P(Maths, FunctionsAreWithinTheirLimits) {
  expect_within_limits(functions, nullptr);
}

TEST_P(Maths, DivisionAndSquareRootsAreExactOnRequest) {
  std::vector<Function> exact(functions, functions + 4);
  for (Function& function : exact)
    function.ulps = 0.5;
  expect_within_limits(exact, "-cl-fp32-correctly-rounded-divide-sqrt");
}

TEST_P(Maths, NativeFunctionsAreClose) {
  compute(natives, {0.25, 3, 1.25, 0.5}, nullptr,
          [](const Function& function, float x, float y, float got) {
            EXPECT_NEAR(got / function.exact(x, y), 1, 2e-3) << function.expression;
          });
}

} // namespace
} // namespace headrace::test
