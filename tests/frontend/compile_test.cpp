#include "frontend/programs.h"
#include "support/digest.h"
#include "support/files.h"
#include "support/scratch_folder.h"

#include <gmock/gmock.h>

#include <future>
#include <sys/stat.h>

namespace headrace::frontend {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string log_of(const CompileRequest& request, BuildStatus status) {
  const ModuleResult result = compile(request);
  EXPECT_EQ(result.status, status) << result.log;
  return result.log;
}

std::string error_in(const std::string& source, const Options& options = {}) {
  return log_of(request_for(source, options), BuildStatus::failure);
}

bool holds(const std::string& condition, const Options& options = {}) {
  const std::string source = "#if !(" + condition + ")\n#error\n#endif";
  return compile(request_for(source, options)).status == BuildStatus::success;
}

TEST(Compile, ReportsAnErrorWithFileLineAndCaret) {
  EXPECT_EQ(error_in("kernel void k() {\n  int a = b;\n}"),
            "k.cl:2:11: error: use of undeclared identifier 'b'\n"
            "    2 |   int a = b;\n"
            "      |           ^\n");
}

TEST(Compile, RefusesAKernelThatIsNoFunction) {
  for (const char* source : {"kernel void k {}", "typedef kernel int t;", "void f(kernel int x);"})
    EXPECT_THAT(error_in(source), HasSubstr("'kernel' attribute only applies to functions"));
}

TEST(Compile, WarnsUnlessToldOtherwise) {
  const std::string source = "kernel void k(global int* p) { global float* q = p; *q = 1; }";
  EXPECT_THAT(log_of(request_for(source), BuildStatus::success),
              HasSubstr("warning: incompatible"));
  EXPECT_EQ(log_of(request_for(source, {"-w"}), BuildStatus::success), "");
  EXPECT_THAT(error_in(source, {"-Werror"}), HasSubstr("error: incompatible"));
}

TEST(Compile, RefusesWhatNoDeviceRuns) {
  EXPECT_THAT(error_in(R"(kernel void k() { __asm__("exit;"); })"),
              HasSubstr("k.cl:1:26: error: GNU-style inline assembly is disabled"));
  EXPECT_THAT(error_in("kernel void k(sampler_t s) {}"),
              HasSubstr("k.cl:1:25: error: this device has no parameters of type 'sampler_t'"));
  EXPECT_THAT(error_in("kernel void k(image2d_t i) {}"), HasSubstr("no parameters of type"));
}

TEST(Compile, IgnoresPragmasThatWouldCrashOrPrint) {
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(object_of("#pragma clang __debug crash\n#pragma clang __debug macro NAN\n"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Compile, TakesAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(
      executable_of("\xEF\xBB\xBF#define A \\\r\n void\r\nkernel A k() {}\r\n").kernels.size(), 1);
}

TEST(Compile, SurvivesAnExpressionTooDeepForAnOrdinaryStack) {
  std::string sum = "x";
  for (int term = 0; term < 40'000; ++term)
    sum += "+x";
  EXPECT_NO_THROW(object_of("kernel void k(global int* p, int x) { *p = " + sum + "; }"));
}

TEST(Compile, GivesTheSameBitcodeOnManyThreads) {
  const auto build = [] {
    return executable_of("kernel void k(global float* p) { *p = sin(*p); }");
  };
  std::vector<std::future<Module>> builds(8);
  for (std::future<Module>& future : builds)
    future = std::async(std::launch::async, build);
  const std::string expected = build().bitcode;
  for (std::future<Module>& future : builds)
    EXPECT_EQ(future.get().bitcode, expected);
}

TEST(Compile, KnowsWhenTheSourceReadsTheClock) {
  EXPECT_TRUE(compile(request_for("// __TIME__")).repeatable);
  EXPECT_FALSE(compile(request_for("#define T __TIME__\nconstant char t[] = T;")).repeatable);
}

TEST(Compile, HasNanAsAConstant) {
  EXPECT_NO_THROW(object_of("constant float missing = NAN;"));
}

TEST(Macros, FollowTheStandardAndTheDialect) {
  EXPECT_TRUE(holds("__OPENCL_VERSION__ == 300 && __OPENCL_C_VERSION__ == 120"));
  EXPECT_TRUE(holds("__ENDIAN_LITTLE__ && cl_khr_fp64 && cl_khr_int64_base_atomics"));
  EXPECT_TRUE(holds("!__NVPTX__ && !__PTX__ && !__CUDA_ARCH__ && !__IMAGE_SUPPORT__"));
  EXPECT_TRUE(holds("!cl_khr_fp16 && !__FAST_RELAXED_MATH__"));
  EXPECT_TRUE(holds("__FAST_RELAXED_MATH__", {"-cl-fast-relaxed-math"}));
  EXPECT_TRUE(holds("__OPENCL_C_VERSION__ == 110", {"-cl-std=CL1.1"}));
  EXPECT_TRUE(holds("__opencl_c_fp64 && __opencl_c_int64 && !__opencl_c_generic_address_space",
                    {"-cl-std=CL3.0"}));
  EXPECT_FALSE(holds("__opencl_c_images", {"-cl-std=CL3.0"}));

  CompileRequest without_doubles = request_for("double twice(double x);");
  without_doubles.dialect = {};
  EXPECT_THAT(log_of(without_doubles, BuildStatus::failure), HasSubstr("requires cl_khr_fp64"));
}

TEST(Options, MayBeJoinedOrApart) {
  EXPECT_TRUE(holds("A == 1 && B == 2 && !C", {"-DA", "-D", "B=2", "-DC", "-U", "C"}));
}

TEST(Options, ThatOnlyPermitSomethingAreAccepted) {
  EXPECT_TRUE(holds("1", {"-g", "-O3", "-cl-opt-disable", "-cl-mad-enable", "-cl-nv-verbose",
                          "-cl-denorms-are-zero", "-Wno-unused", "-cl-kernel-arg-info"}));
}

TEST(Options, ThatAreWrongAreNamed) {
  const auto log = [](const Options& options) {
    return log_of(request_for("", options), BuildStatus::bad_options);
  };
  for (const std::string option : {"-fast", "-mllvm", "-load", "-Wp,-MD", "k.cl"})
    EXPECT_EQ(log({option}), "error: unknown build option '" + option + "'\n");
  EXPECT_EQ(log({"-I"}), "error: build option '-I' needs a value\n");
  EXPECT_EQ(log({"-cl-std=CL2.0"}), "error: unsupported language version in '-cl-std=CL2.0'; use "
                                    "CL1.0, CL1.1, CL1.2 or CL3.0\n");
}

TEST(Includes, AreRecordedWithThePlacesWhereTheyWereMissing) {
  const ScratchFolder folder;
  const std::string first = folder.path() / "absent";
  const std::string second = folder.path();
  write_file(folder.path() / "a.h", "int a(void);");
  const ModuleResult result = compile(request_for("#include <a.h>", {"-I", first, "-I" + second}));
  EXPECT_EQ(result.status, BuildStatus::success);
  EXPECT_THAT(result.dependencies, Contains(FieldsAre(first + "/a.h", std::nullopt)));
  EXPECT_THAT(result.dependencies, Contains(FieldsAre(second + "/a.h", digest("int a(void);"))));
}

TEST(Includes, LeaveNoDependencyIfThereAreNone) {
  EXPECT_THAT(compile(request_for("kernel void k() {}")).dependencies, testing::IsEmpty());
}

TEST(Includes, ComeFromTheRequestBeforeTheWorkingFolder) {
  const ScratchFolder folder;
  write_file(folder.path() / "a.h", "#error from the disk");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  CompileRequest request = request_for("#include <a.h>\n#include \"a.h\"\n#include \"sub/b.h\"");
  EXPECT_THAT(log_of(request, BuildStatus::failure), HasSubstr("a.h:1:2: error: from the disk"));
  request.headers = {{"a.h", ""}, {"a.h", "#error second"}, {"sub/b.h", "#include <a.h>"}};
  EXPECT_EQ(log_of(request, BuildStatus::success), "");
  std::filesystem::current_path(before);
}

TEST(Includes, AreOnlyOrdinaryFiles) {
  const ScratchFolder folder;
  const std::string pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THAT(error_in("#include \"" + pipe + "\""), HasSubstr("file not found"));
}

TEST(Signatures, DescribeEachParameter) {
  const Module program = executable_of(R"(
    typedef ushort3 Colour;
    typedef struct { char c; double d; } Pair;
    void helper(void) {}
    kernel __attribute__((reqd_work_group_size(2 * 4, 2, 1), vec_type_hint(float4)))
    void k(global const Colour* restrict a, local volatile int* b, constant void* c, Pair d,
           unsigned long e) {}
    kernel void second(void) {})");
  ASSERT_EQ(program.kernels.size(), 2);
  const Signature& kernel = program.kernels[0];
  EXPECT_EQ(kernel.name, "k");
  EXPECT_EQ(kernel.required_group_size, (Size3{8, 2, 1}));
  EXPECT_EQ(kernel.attributes, "reqd_work_group_size(8,2,1) vec_type_hint(float4)");
  using enum ParameterKind;
  using enum ScalarType;
  EXPECT_THAT(kernel.parameters,
              ElementsAre(FieldsAre("a", "Colour*", global, u16, 3, 8, true, true, false),
                          FieldsAre("b", "int*", local, i32, 1, 4, false, false, true),
                          FieldsAre("c", "void*", constant, other, 1, 0, true, false, false),
                          FieldsAre("d", "Pair", value, other, 1, 16, false, false, false),
                          FieldsAre("e", "ulong", value, u64, 1, 8, false, false, false)));
  EXPECT_THAT(program.kernels[1],
              FieldsAre("second", testing::IsEmpty(), std::nullopt, "", testing::IsEmpty()));
}

} // namespace
} // namespace headrace::frontend
