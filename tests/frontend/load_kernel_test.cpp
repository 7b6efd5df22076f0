#include "frontend/scalar_kernel.h"
#include "support/throws_input_error.h"

#include <llvm/IR/Module.h>

#include <gmock/gmock.h>

namespace headrace::frontend {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(LoadKernel, LeavesOnePlainFunction) {
  const std::string ir = loaded_ir(R"(
    typedef struct { int a, b; } Pair;
    constant int unrelated[] = {1, 2};
    kernel void other(global int* p) { *p = unrelated[*p]; }
    __attribute__((noinline, used)) int sum(Pair pair) { return pair.a + pair.b; }
    kernel void k(global int* p, Pair pair) { p[get_global_id(1)] = sum(pair); })");
  EXPECT_THAT(ir, ContainsRegex("define dso_local void @k\\(.*byval"));
  EXPECT_THAT(ir, HasSubstr("call i64 @headrace.global_id.1()"));
  EXPECT_THAT(ir, ContainsRegex("DILocation\\(line: 5, .*inlinedAt"));
  EXPECT_THAT(ir, Not(ContainsRegex("@sum|@other|@unrelated|global_id\\.0|target-features|!tbaa")));
}

TEST(LoadKernel, KeepsWhatOptimisersNeed) {
  const std::string ir = loaded_ir(R"(
    kernel void k(global int* restrict p, int n) {
      #pragma unroll 4
      for (int i = 0; i < n; ++i) { int square = i * i; p[i] = square; }
    })");
  for (const char* hint : {"mul nsw", "llvm.lifetime.start", "llvm.loop.unroll.count", "noalias"})
    EXPECT_THAT(ir, HasSubstr(hint));
}

TEST(LoadKernel, DropsPromisesThatRealKernelsBreak) {
  const std::string ir = loaded_ir(R"(
    kernel void k(local int* restrict row) {
      row[get_local_id(0) - 1] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
    })");
  EXPECT_THAT(ir, Not(ContainsRegex("noalias|nuw")));
}

TEST(LoadKernel, FixesHowEachProductIsRounded) {
  const std::string source = R"(
    kernel void k(global float* p) {
      p[0] = p[1] * p[2] + mad(p[3], p[4], p[5]);
      {
        #pragma clang fp contract(fast) reassociate(on)
        p[6] = p[7] / rsqrt(p[8]);
      }
    })";
  const auto is_fixed = Not(ContainsRegex("fmuladd| (contract|reassoc|fast|nnan) "));
  EXPECT_THAT(loaded_ir(source, {"-cl-fast-relaxed-math"}), AllOf(is_fixed, HasSubstr("llvm.fma")));
  EXPECT_THAT(loaded_ir(source, {}, {.fuse_multiply_add = false}),
              AllOf(is_fixed, Not(HasSubstr("llvm.fma"))));
}

TEST(LoadKernel, KeepsAProgramsOverloadApartFromTheLibrarys) {
  const ScalarKernel kernel(executable_of(R"(
    __attribute__((overloadable)) float exp2(float x) { return exp2((float2)x).y + 1; }
    kernel void k(global float* p) { *p = exp2(*p); })"));
  float value = 3;
  kernel(&value);
  EXPECT_EQ(value, 9);
}

TEST(LoadKernel, KeepsTheLibrarysOverloadsBesideAProgramsOwn) {
  const ScalarKernel kernel(executable_of(R"(
    __attribute__((overloadable)) float pow(float x, int n) { return 100 * pown(x, n); }
    kernel void k(global float* p) { *p = pow(*p, 0.5f) + pow(*p, 1); })"));
  float value = 9;
  kernel(&value);
  EXPECT_EQ(value, 903);
}

TEST(LoadKernel, RefusesWhatItCannotLoad) {
  const std::string object = object_of("void f(void); void g(void) {} kernel void k() { f(); }");
  const auto load = [&](const char* name) {
    return [&object, name] {
      llvm::LLVMContext context;
      load_kernel(context, object, name, {});
    };
  };
  EXPECT_THAT(load("g"), throws_input_error("the program has no kernel named 'g'"));
  EXPECT_THAT(load("k"),
              throws_input_error("kernel 'k' calls 'f', which is not defined with that type"));
}

} // namespace
} // namespace headrace::frontend
