#include "frontend/programs.h"

#include <gmock/gmock.h>

namespace headrace::frontend {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const Options for_fpga{"-D", std::string(fpga_extension)};

std::string in_kernel(const std::string& body) {
  return "constant int eight = 8;\nkernel void k(global int* p, int n) {\n" + body + "\n}";
}

std::string ir_of(const std::string& body) {
  return loaded_ir(in_kernel(body), for_fpga);
}

/// The first message, without its column.
std::string message_of(const std::string& source, const Options& options = for_fpga) {
  ModuleResult result = compile(request_for(source, options));
  if (result.log.empty())
    result = link({.bitcodes = {result.module.bitcode}});
  std::string line = result.log.substr(0, result.log.find('\n'));
  const std::size_t column = line.find(':', sizeof "k.cl");
  return column == std::string::npos ? line : line.erase(column, line.find(' ') - column - 1);
}

TEST(XilinxHints, ReachALoopFromEitherSideOfItsLabel) {
  const std::string hints = "__attribute__((xcl_pipeline_loop(2), opencl_unroll_hint(4)))"
                            "__attribute__((xcl_loop_tripcount(eight, 2 * eight)))";
  const std::string loop = "for (int i = 0; i < n; i++) { if (p[i]) continue; p[i] = i; }";
  for (const std::string& front : {hints + " fill: ", "fill: " + hints})
    EXPECT_THAT(ir_of(front + loop), AllOf(HasSubstr(R"(!{!"headrace.name", !"fill"})"),
                                           HasSubstr(R"(!{!"headrace.pipeline", i32 2})"),
                                           HasSubstr(R"("headrace.trips", i64 8, i64 16, i64 12})"),
                                           HasSubstr(R"(!{!"llvm.loop.unroll.count", i32 4})"),
                                           Not(HasSubstr("initiationinterval"))));
  EXPECT_THAT(ir_of("__attribute__((xcl_pipeline_loop)) while (p[n]) n++;"),
              HasSubstr(R"(!{!"headrace.pipeline", i32 1})"));
}

TEST(XilinxHints, StateDependences) {
  const auto with = [](const std::string& words) {
    return ir_of("__attribute__((xcl_dependence(" + words + "))) do p[p[n]]++; while (n--);");
  };
  EXPECT_THAT(with(R"(variable="p", type="inter", direction="RAW", dependent="false")"),
              HasSubstr(R"(!{!"headrace.independent", !"p"})"));
  EXPECT_THAT(with("inter RAW distance=3 true"), HasSubstr(R"(!{!"headrace.distance", i32 3})"));
}

TEST(XilinxHints, MarkArraysAndKernels) {
  EXPECT_THAT(ir_of("int a[8][8] __attribute__((xcl_array_partition(cyclic, 4, 2)));"
                    "local int b[8] __attribute__((xcl_array_partition(complete, 1)));"
                    "__attribute__((xcl_pipeline_workitems)) { p[0] = a[n][n] + b[n]; }"),
              AllOf(ContainsRegex("%a[.a-z]* = alloca [^\n]*!headrace.partition"),
                    ContainsRegex("@k.b = [^\n]*!headrace.partition"),
                    HasSubstr(R"(!{!"cyclic", i32 4, i32 2})"),
                    HasSubstr(R"(!{!"complete", i32 1, i32 1})"),
                    HasSubstr(R"("headrace.pipeline_workitems")")));
  EXPECT_THAT(loaded_ir("__attribute__((xcl_dataflow)) kernel void k() {}", for_fpga),
              HasSubstr(R"("headrace.dataflow")"));
}

TEST(XilinxHints, AreNeverDroppedInSilence) {
  const std::pair<const char*, const char*> cases[] = {
      {"__attribute__((xcl_pipeline_loop)) if (n) p[0] = 1;",
       "'xcl_pipeline_loop' is ignored: it belongs in front of a loop"},
      {"here: __attribute__((opencl_unroll_hint)) p[0] = 1;",
       "'opencl_unroll_hint' is ignored: it belongs in front of a loop"},
      {"int a __attribute__((xcl_array_partition(complete, 1)));",
       "'xcl_array_partition' is ignored: it belongs on an array variable"},
      {"struct S { int a[4] __attribute__((xcl_array_partition)); };",
       "'xcl_array_partition' is ignored: it belongs on an array variable"},
      {"int a[4] __attribute__((xcl_array_partition(block, 2, 2)));",
       "'xcl_array_partition' is ignored: the array has no such dimension"},
      {"int a __attribute__((xcl_reqd_pipe_depth(4)));",
       "'xcl_reqd_pipe_depth' is ignored: it belongs on a pipe"},
      {"int a __attribute__((xcl_dataflow));",
       "'xcl_dataflow' is ignored: it belongs on a function or a statement"},
      {"__attribute__((xcl_pipeline_loop)) int f(int);",
       "'xcl_pipeline_loop' is ignored: a function is inlined, and pipelined with the loops that "
       "call it"},
      {"__attribute__((xcl_dependence(intra false))) for (;;);",
       "'xcl_dependence' is ignored: only reads of an earlier iteration's writes can be ruled out"},
      {R"(__attribute__((xcl_dependence(class="pointer", false))) for (;;);)",
       "'xcl_dependence' is ignored: name a variable instead of a class"},
  };
  for (const auto& [body, message] : cases)
    EXPECT_EQ(message_of(in_kernel(body)), std::string("k.cl:3: warning: ") + message);
  EXPECT_EQ(message_of(in_kernel("#pragma clang loop pipeline_initiation_interval(9)\nfor (;;);")),
            "k.cl:3: warning: 'pipeline_initiation_interval' is ignored: use 'xcl_pipeline_loop'");
  EXPECT_EQ(message_of(in_kernel("__attribute__((xcl_pipeline_loop)) for (;;);"), {}),
            "k.cl:3: warning: 'xcl_pipeline_loop' is ignored: this device is not an FPGA");
}

TEST(XilinxHints, CheckTheirArguments) {
  const std::pair<std::string, const char*> cases[] = {
      {"xcl_pipeline_loop(n)", "a constant of at least 1, or nothing"},
      {"opencl_unroll_hint(0)", "a constant of at least 1, or nothing"},
      {"xcl_dataflow(1)", "no arguments"},
      {"xcl_loop_tripcount(9, 8)", "constants: the least trips, the most, and perhaps the usual"},
      {"xcl_array_partition(cyclic)",
       "(cyclic or block, factor, dimension) or (complete, dimension)"},
      {"xcl_dependence(inter)", R"(dependent="false", or "true" with a distance of at least 1)"},
      {"xcl_reqd_pipe_depth(0)", "a constant from 1 to 1048576"},
  };
  for (const auto& [hint, form] : cases)
    EXPECT_EQ(message_of(in_kernel("__attribute__((" + hint + ")) for (;;);")),
              "k.cl:3: error: '" + hint.substr(0, hint.find('(')) + "' takes " + form);
}

TEST(Pipes, AppearInTheSignature) {
  const Module program = executable_of(R"(
    pipe float4 wide __attribute__((xcl_reqd_pipe_depth(512)));
    pipe char narrow;
    void send(global float4* p) { write_pipe_block(wide, p); }
    kernel void k(global float4* p, global char* c) { if (read_pipe(narrow, c) == 0) send(p); })",
                                       for_fpga);
  EXPECT_THAT(program.kernels.at(0).pipes,
              ElementsAre(PipeEnd{"narrow", false, 1, 16}, PipeEnd{"wide", true, 16, 512}));
}

TEST(Pipes, AreCheckedAtTheirSourceLine) {
  const std::string form = "error: a pipe is declared at program scope, as 'pipe TYPE NAME', and "
                           "its words are numbers, vectors or structs";
  EXPECT_EQ(message_of("pipe int q[4];"), "k.cl:1: " + form);
  EXPECT_EQ(message_of(in_kernel("pipe int q;")), "k.cl:3: " + form);
  EXPECT_EQ(message_of(in_kernel("write_pipe(eight, p);")),
            "k.cl:3: error: the first argument must be the name of a pipe");
  EXPECT_THAT(message_of("pipe long q;" + in_kernel("read_pipe(q, p);")),
              ContainsRegex("^k.cl:3: error: .*a pipe's words have another size than this"));
  EXPECT_EQ(message_of("typedef struct { int a[300]; } S; pipe S q;" +
                       in_kernel("S s; read_pipe(q, &s);")),
            "k.cl:3: error: a pipe's words have 1 to 1024 bytes");
  EXPECT_EQ(message_of("pipe int q; kernel void j(int n) { write_pipe(q, &n); }" +
                       in_kernel("write_pipe(q, p);")),
            "k.cl:3: error: kernels 'j' and 'k' both write pipe 'q'; only one may");
  const std::string other = "pipe long q; kernel void j(long n) { write_pipe(q, &n); }";
  EXPECT_THAT(link({.bitcodes = {object_of("pipe int q;" + in_kernel("read_pipe(q, p);"), for_fpga),
                                 object_of(other, for_fpga)}})
                  .log,
              HasSubstr("error: pipe 'q' has another type or depth in another file"));
}

TEST(Pipes, AreRefusedByOtherDevices) {
  for (const Options& options : {Options{}, Options{"-cl-std=CL3.0"}})
    EXPECT_THAT(compile(request_for("pipe int q;", options)).log,
                HasSubstr("k.cl:1:1: error: this device has no pipes; fpga-sw and fpga-rtl do"));
  EXPECT_EQ(message_of(in_kernel("int pipe = n; p[0] = pipe;"), {}), "");
  EXPECT_EQ(message_of(in_kernel("typedef int pipe; pipe q = n; p[0] = q;"), {}), "");
}

} // namespace
} // namespace headrace::frontend
