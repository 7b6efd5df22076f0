#include "devices/dialect.h"
#include "runtime/build.h"
#include "support/files.h"
#include "support/process.h"
#include "support/scratch_folder.h"

#include <gmock/gmock.h>

// What the back end writes. Whether it computes the right thing is for the API's tests to say, on
// a machine with a GPU.

namespace headrace::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

GpuResult generate(const std::string& source, GpuRequest request = {},
                   std::vector<std::string> options = {}) {
  Dialect dialect = full_dialect();
  dialect.extensions.emplace_back(fpga_extension);
  const ModuleResult built =
      Builder(Settings())
          .compile_and_link(
              {.source = {"k.cl", source}, .options = std::move(options), .dialect = dialect});
  if (built.status != BuildStatus::success)
    throw std::runtime_error(built.log);
  request.bitcode = built.module.bitcode;
  request.kernel = built.module.kernels.at(0).name;
  return compiler().generate_gpu(request);
}

/// NVIDIA's assembler must accept it too, where that is installed.
std::string ptx_of(const std::string& source, const GpuRequest& request = {},
                   std::vector<std::string> options = {}) {
  const GpuResult result = generate(source, request, std::move(options));
  if (!result.code)
    throw std::runtime_error(result.log);
#ifdef PTXAS
  const ScratchFolder folder;
  write_file(folder / "k.ptx", result.code->ptx);
  const ProcessResult assembled = run_process({PTXAS, "-arch=sm_90", "k.ptx"}, folder.path(), "");
  EXPECT_TRUE(assembled.succeeded) << assembled.output;
#endif
  return result.code->ptx;
}

std::string ptx_of_float(const std::string& expression, std::vector<std::string> options = {}) {
  return ptx_of("kernel void k(global float* p, float x, float y) { *p = " + expression + "; }", {},
                std::move(options));
}

constexpr const char* row_sums = R"(
  kernel void k(global const float* in, global float* out, int n) {
    int row = get_global_id(0);
    for (int j = 0; j < n; j++) out[row] += in[row * n + j];
  })";

TEST(Ptx, UsesTheSpecialFunctionUnits) {
  for (const auto& [expression, instruction] : {std::pair{"x / y", "div.full.f32"},
                                                {"sqrt(x)", "sqrt.approx.f32"},
                                                {"rsqrt(x)", "rsqrt.approx.f32"},
                                                {"exp(x)", "ex2.approx"},
                                                {"pow(x, y)", "ex2.approx"},
                                                {"native_log(x)", "lg2.approx"},
                                                {"native_sin((float2)x).y", "sin.approx"},
                                                {"((float4)x / (float4)y).w", "div.full.f32"},
                                                {"x / 3", "mul.rn.f32"}})
    EXPECT_THAT(ptx_of_float(expression), AllOf(HasSubstr(instruction), Not(HasSubstr("div.rn"))))
        << expression;
}

TEST(Ptx, EstimatesNothingThatMustBeExact) {
  EXPECT_THAT(ptx_of_float("sqrt(x) / y", {"-cl-fp32-correctly-rounded-divide-sqrt"}),
              AllOf(HasSubstr("div.rn.f32"), HasSubstr("sqrt.rn.f32")));
  EXPECT_THAT(ptx_of_float("(double)x / sqrt((double)y)"), Not(HasSubstr("approx")));
}

TEST(Ptx, FlushesSubnormalsOnlyWhereThereAreNone) {
  EXPECT_THAT(ptx_of_float("rsqrt(x * y + 0.01f)"), HasSubstr("rsqrt.approx.ftz.f32"));
  EXPECT_THAT(ptx_of_float("rsqrt(x * y + 1e-37f)"), Not(HasSubstr("ftz")));
}

TEST(Ptx, LeavesTheAssemblerNothingToFuseOrToEstimateDifferently) {
  EXPECT_THAT(ptx_of("kernel void k(global float* p) { float t = p[1] * p[2]; *p = t + p[3]; }"),
              AllOf(HasSubstr("mul.rn.f32"), HasSubstr("add.rn.f32")));
  const char* source = "kernel void k(global float* p, int n) { *p = *p / n; }";
  EXPECT_THAT(ptx_of(source, {.facts = {.scalars = {std::nullopt, 3}}}),
              ContainsRegex("div.full.f32\\s+%r[0-9]+, %r[0-9]+, %r[0-9]+;"));
  EXPECT_THAT(ptx_of_float("x / y"), Not(HasSubstr("or.b32")));
}

TEST(Ptx, UsesTheReadOnlyCacheOnlyForWhatCannotChange) {
  EXPECT_THAT(ptx_of(row_sums), HasSubstr("ld.global.nc"));
  EXPECT_THAT(ptx_of(row_sums, {.facts = {.distinct_buffers = false}}), Not(HasSubstr(".nc")));
  EXPECT_THAT(ptx_of("kernel void k(volatile global int* flag) { while (*flag); }"),
              AllOf(HasSubstr("ld.volatile.global"), Not(HasSubstr(".nc"))));
}

TEST(Ptx, KnownSizesGiveWideLoadsAndNoGuard) {
  const LaunchFacts facts{.local_size = {64, 1, 1},
                          .global_size = {640, 1, 1},
                          .global_offset = {0, 0, 0},
                          .scalars = {std::nullopt, std::nullopt, 8}};
  EXPECT_THAT(ptx_of(row_sums, {.facts = facts}),
              AllOf(HasSubstr("ld.global.nc.v4"), HasSubstr(".reqntid 64"), Not(HasSubstr("bra")),
                    HasSubstr("k_param_3[8]")));
  EXPECT_THAT(ptx_of(row_sums, {.largest_block = 512}), HasSubstr(".maxntid 512"));
}

TEST(Ptx, APrivateArrayLivesInRegistersAndAStructMovesByWords) {
  EXPECT_THAT(ptx_of(R"(kernel void k(global uint* p) {
    uint w[80];
    for (int i = 0; i < 80; i++) w[i] = i < 16 ? p[i] : rotate(w[i - 3] ^ w[i - 16], 1u) * p[i];
    *p = w[79];
  })"),
              Not(HasSubstr(".local")));
  EXPECT_THAT(ptx_of("typedef struct { int a[64]; } S; kernel void k(global S* p) { *p = p[1]; }"),
              Not(ContainsRegex("(ld|st)\\.global\\.[bu]8")));
}

TEST(Ptx, AnAtomicReachesNoFurtherThanItsMemory) {
  EXPECT_THAT(ptx_of(R"(kernel void k(global int* p, local int* q) {
    atomic_cmpxchg(p, atomic_cmpxchg(q, 1, 2), 3);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  })"),
              AllOf(HasSubstr(".cta.shared"), HasSubstr(".gpu.global"), Not(HasSubstr(".sys"))));
}

TEST(Ptx, EveryIntrinsicOfTheBuiltInFunctionsCompiles) {
  std::string body;
  for (const char* type : {"float", "double3"})
    body += std::string("{ global ") + type + R"(* f = p; f[0] = fabs(f[1]) + copysign(f[2], f[3]) +
      floor(f[4]) + ceil(f[5]) + trunc(f[6]) + rint(f[7]) + round(f[8]) + fmin(f[9], f[10]) +
      fmax(f[11], f[12]) + fmod(f[13], f[14]) + select(f[1], f[2], isnormal(f[3])); })";
  for (const char* type : {"char4", "ushort", "int", "long2"})
    body += std::string("{ global ") + type + R"(* i = p; abs(i[0]); i[0] = add_sat(i[1], i[2]) +
      sub_sat(i[3], i[4]) + clz(i[5]) + popcount(i[6]) + rotate(i[7], i[8]) + min(i[9], i[10]) +
      mul_hi(i[11], i[12]) + mad_sat(i[1], i[2], i[3]) + i[13] / i[14]; })";
  body += "vstore_half_rtz(vload_half(9, (global half*)p) + all(((global int8*)p)[1]), 0, "
          "(global half*)p);";
  EXPECT_THAT(ptx_of("kernel void k(global void* p) {" + body + "}"),
              Not(HasSubstr(".extern .func")));
}

TEST(Ptx, ConstantPointersAndTablesAreGlobal) {
  EXPECT_THAT(ptx_of(R"(constant int a[] = {1, 2}, b[] = {3, 4};
    constant int* constant tables[] = {a, b};
    kernel void k(global int* p, constant int* c) { *p = (p[1] ? c : tables[p[2]])[p[3]]; })"),
              Not(HasSubstr(".const")));
}

TEST(Ptx, AnyNameBecomesOneThatPtxAllows) {
  EXPECT_THAT(ptx_of("kernel void größe() {}"), HasSubstr(".entry gr____e("));
  EXPECT_THAT(ptx_of("kernel void WARP_SZ() {}"), HasSubstr(".entry _WARP_SZ("));
  EXPECT_THAT(ptx_of("kernel void A7() {}"), HasSubstr(".entry _A7("));
}

TEST(Ptx, APipeIsRefused) {
  EXPECT_EQ(generate(R"(pipe int p __attribute__((xcl_reqd_pipe_depth(16)));
    kernel void k(int x) { write_pipe_block(p, &x); })")
                .log,
            "error: kernel 'k': this device has no pipes; fpga-sw and fpga-rtl do\n");
}

TEST(Ptx, TheTargetIsTheNewestThatTheGpuRuns) {
  for (const auto& [architecture, target] :
       {std::pair{70U, "sm_70"}, {86U, "sm_80"}, {120U, "sm_90"}})
    EXPECT_THAT(ptx_of(row_sums, {.architecture = architecture}), HasSubstr(target));
  EXPECT_EQ(generate(row_sums, {.architecture = 61}).log,
            "error: sm_61 is too old: the oldest GPU architecture is sm_70\n");
}

} // namespace
} // namespace headrace::test
