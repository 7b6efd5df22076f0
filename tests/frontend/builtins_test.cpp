#include "frontend/scalar_kernel.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

namespace headrace::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// A call of the function that a line of Clang's AST dump declares, or nothing if it is optional.
std::string call_of(llvm::StringRef line) {
  const auto [before, type] = line.split(" '");
  const llvm::StringRef name = before.rsplit(' ').second;
  const llvm::StringRef parameters = type.split('\'').first.split('(').second.rsplit(')').first;
  if (name == "printf" || parameters.contains("image"))
    return {};
  std::string variables;
  std::vector<std::string> arguments;
  for (const llvm::StringRef parameter : llvm::split(parameters, ", ")) {
    if (parameter != "void") {
      arguments.push_back(fmt::format("a{}", arguments.size()));
      variables += fmt::format("{} {}; ", parameter.str(), arguments.back());
    }
  }
  return fmt::format("{{ {}{}({}); }}\n", variables, name.str(), llvm::join(arguments, ", "));
}

class EveryBuiltin : public testing::TestWithParam<std::string> {};

TEST_P(EveryBuiltin, LinksAndNeedsNoLibrary) {
  const std::string declarations = read_file(DECLARATIONS "/declarations-" + GetParam() + ".txt");
  std::string calls;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(declarations).trim(), '\n'))
    calls += call_of(line);
  ASSERT_GT(std::ranges::count(calls, '\n'), 9000);

  const std::string ir =
      loaded_ir("kernel void k() {" + calls + "}", {"-w", "-cl-std=" + GetParam()});
  for (const llvm::StringRef line : llvm::split(ir, '\n')) {
    if (!line.starts_with("declare"))
      continue;
    EXPECT_THAT(line.str(),
                testing::ContainsRegex(
                    "@(headrace|llvm\\.(abs|[su](min|max|(add|sub)\\.sat)|ct(lz|tz|pop)|fshl|"
                    "fabs|copysign|floor|ceil|trunc|rint|round|sqrt|fma|(min|max)(imum)?num|"
                    "is\\.fpclass|lifetime|vector\\.reduce\\.(and|or)))\\."));
  }
  EXPECT_EQ(ir.find(" half "), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Standards, EveryBuiltin, testing::Values("CL1.2", "CL3.0"));

std::string ir_of(std::string_view type, std::string_view expression) {
  return loaded_ir(fmt::format("kernel void k(global {0}* p, {0} x, {0} y, int n) {{ *p = {1}; }}",
                               type, expression));
}

TEST(Builtins, NeedNeitherBranchNorTable) {
  for (const char* type : {"float", "double4"}) {
    for (const char* call :
         {"exp(x)",      "exp2(x)",     "exp10(x)",    "expm1(x)",  "log(x)",
          "log2(x)",     "log10(x)",    "log1p(x)",    "pow(x, y)", "powr(x, y)",
          "pown(x, n)",  "sinh(x)",     "cosh(x)",     "tanh(x)",   "atan(x)",
          "atan2(x, y)", "hypot(x, y)", "ldexp(x, n)", "length(x)", "clamp(x, y, y)"})
      EXPECT_THAT(ir_of(type, call), Not(testing::ContainsRegex(" br |addrspace\\(4\\)"))) << call;
  }
  for (const char* call :
       {"erf(x)", "erfc(x)", "native_sin(x)", "native_powr(x, y)", "vload_half(0, (global half*)p)",
        "convert_int_sat(x)", "(vstore_half_rtp(x, 0, (global half*)p), y)"})
    EXPECT_THAT(ir_of("float", call), Not(testing::ContainsRegex(" br |addrspace\\(4\\)"))) << call;
}

TEST(Builtins, ThatAreOneOperationComeOutAsThat) {
  EXPECT_THAT(ir_of("int", "mad24(x, y, n)"), AllOf(HasSubstr("mul nsw"), Not(HasSubstr("shl"))));
  EXPECT_THAT(ir_of("uint", "rotate(x, y)"), HasSubstr("@llvm.fshl.i32"));
  EXPECT_THAT(ir_of("int", "min(x, y)"), HasSubstr("@llvm.smin.i32"));
  EXPECT_THAT(ir_of("float", "fma(x, y, x)"), HasSubstr("@llvm.fma.f32"));
  EXPECT_THAT(ir_of("int", "atomic_inc(p)"), testing::ContainsRegex("atomicrmw add .* monotonic"));
  EXPECT_THAT(ir_of("long", "atom_cmpxchg(p, x, y)"),
              testing::ContainsRegex("cmpxchg ptr.* monotonic monotonic"));
}

TEST(Builtins, LetBackEndsEstimateOnlyWhereThereIsRoom) {
  for (const char* expression : {"x / y", "sqrt(x)", "rsqrt(x)", "native_recip(x)"})
    EXPECT_THAT(ir_of("float", expression), HasSubstr("!fpmath")) << expression;
  for (const char* expression : {"tan(x)", "pow(x, y)", "asin(x)"})
    EXPECT_THAT(ir_of("float", expression), Not(HasSubstr("!fpmath"))) << expression;
  EXPECT_THAT(loaded_ir("kernel void k(global float4* p) { p[0] = sqrt(p[1]) / p[2]; }",
                        {"-cl-fp32-correctly-rounded-divide-sqrt"}),
              Not(HasSubstr("!fpmath")));
}

TEST(Builtins, AnswerQueriesFromThePrimitives) {
  ScalarKernel kernel(executable_of(R"(
    kernel void k(global ulong* p, uint d) {
      *p++ = get_global_id(d), *p++ = get_local_id(d), *p++ = get_group_id(d);
      *p++ = get_global_size(d), *p++ = get_local_size(d), *p++ = get_num_groups(d);
      *p++ = get_global_offset(d), *p++ = get_enqueued_local_size(d), *p++ = get_work_dim();
      *p++ = get_global_linear_id(), *p++ = get_local_linear_id();
    })",
                                    {"-cl-std=CL3.0"}));
  kernel.primitives = {Size3{15, 29, 37}, {1, 4, 1}, {2, 1, 3},    {8, 15, 8},
                       {2, 5, 2},         {4, 3, 4}, {10, 20, 30}, {3}};
  std::vector<std::uint64_t> answers(11);
  kernel(answers.data(), 1);
  EXPECT_THAT(answers, ElementsAre(29, 4, 1, 15, 5, 3, 20, 5, 3, (7 * 15 + 9) * 8 + 5, 19));
  kernel(answers.data(), 3);
  answers.resize(8);
  EXPECT_THAT(answers, ElementsAre(0, 0, 0, 1, 1, 1, 0, 1));
}

TEST(Builtins, AtomicsReturnTheOldValue) {
  const ScalarKernel kernel(executable_of(R"(
    #define HOW memory_order_relaxed, memory_scope_work_group
    kernel void k(global int* old, global int* cell) {
      global atomic_int* object = (global atomic_int*)cell;
      int expected = 0;
      *old++ = atomic_min(cell, -2);
      *old++ = atomic_min((global uint*)cell, 5);
      *old++ = atomic_cmpxchg(cell, 5, 6);
      *old++ = atomic_fetch_sub_explicit(object, 2, HOW);
      *old++ = atomic_compare_exchange_strong_explicit(object, &expected, 9,
                                                       memory_order_relaxed, HOW);
      *old++ = expected;
      *old++ = atomic_compare_exchange_weak_explicit(object, &expected, 9,
                                                     memory_order_relaxed, HOW);
      *old++ = atomic_load_explicit(object, HOW);
    })",
                                          {"-cl-std=CL3.0"}));
  std::vector<int> old(8);
  int cell = 1;
  kernel(old.data(), &cell);
  EXPECT_THAT(old, ElementsAre(1, -2, 5, 6, 0, 4, 1, 9));
}

TEST(Builtins, VectorsOfThreeTouchOnlyThreeElements) {
  const ScalarKernel kernel(executable_of(R"(
    kernel void k(global ushort* p) {
      vstore3(vload3(-1, p + 3).zyx, 1, p);
      vstorea_half3((float3)(1, 2, -2), 2, (global half*)p);
    })"));
  std::vector<std::uint16_t> p(12);
  std::iota(p.begin(), p.end(), 0);
  kernel(p.data());
  EXPECT_THAT(p, ElementsAre(0, 1, 2, 2, 1, 0, 6, 7, 0x3c00, 0x4000, 0xc000, 11));
}

TEST(Builtins, VectorFormsEqualTheScalarOnes) {
  const std::vector<float> xs = {0.3F, 2, 77};
  const std::vector<float> ys = {5, -0.7F, 1.5F};
  EXPECT_EQ(evaluate<float>("pow((float3)(y, y, x), (float3)(x, x, y)).z", xs, ys, ys),
            evaluate<float>("pow(x, y)", xs, ys, ys));
  EXPECT_EQ(evaluate<float>("({ float2 c; sincos((float2)(x, y), &c).x - c.y; })", xs, ys, ys),
            evaluate<float>("sin(x) - cos(y)", xs, ys, ys));
}

} // namespace
} // namespace headrace::frontend
