#include "frontend/bitcode.h"
#include "frontend/scalar_kernel.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace headrace::frontend {
namespace {

using testing::HasSubstr;

ModuleResult link_sources(const std::vector<std::string>& sources, bool library = false) {
  LinkRequest request{.library = library};
  for (const std::string& source : sources)
    request.bitcodes.push_back(object_of(source));
  return link(request);
}

std::string error_in(const std::vector<std::string>& sources) {
  const ModuleResult result = link_sources(sources);
  EXPECT_EQ(result.status, BuildStatus::failure);
  return result.log;
}

TEST(Link, JoinsObjectsAndLibraries) {
  const ModuleResult library = link_sources(
      {"int g(void); static int h(void) { return 1; } int f(void) { return g() + h(); }",
       "constant int c = 20; kernel void add(global int* p) { *p += 4000; }"},
      true);
  const std::string main = object_of(R"(
    extern constant int c;
    int f(void);
    kernel void add(global int* p);
    inline int h(void) { return 300; }
    int g(void) { return c + h(); }
    kernel void k(global int* p) { *p = f(); add(p); })");
  const ModuleResult program = link({.bitcodes = {main, library.module.bitcode}});
  ASSERT_EQ(program.status, BuildStatus::success) << program.log;
  EXPECT_EQ(program.module.kernels.size(), 2);
  int result = 0;
  ScalarKernel(program.module)(&result);
  EXPECT_EQ(result, 4321);
}

TEST(Link, NamesWhatIsUndefined) {
  EXPECT_EQ(error_in({"void f(void);\nkernel void k() {\n  f();\n}"}),
            "k.cl:3:3: error: undefined function 'f'\n");
  EXPECT_EQ(error_in({"extern constant int c[];\nkernel void k(global int* p) { *p = c[1]; }"}),
            "k.cl:2:37: error: undefined variable 'c'\n");
}

TEST(Link, IgnoresFaultsThatNoKernelReaches) {
  EXPECT_EQ(link_sources({"void f(void); void g(void) { f(); g(); } kernel void k() {}"}).status,
            BuildStatus::success);
}

TEST(Link, ShowsBothDefinitionsOfADuplicate) {
  EXPECT_EQ(error_in({"kernel void k() {}", "\nkernel void k() {}"}),
            "k.cl:2: error: duplicate definition of 'k'\n"
            "k.cl:1: note: the other definition is here\n");
  EXPECT_EQ(error_in({"constant int c = 1;", "constant int c = 2;"}),
            "error: duplicate definition of 'c'\n");
}

TEST(Link, RefusesRecursion) {
  EXPECT_EQ(error_in({"void f(void);\nvoid g(void) { f(); }\nvoid f(void) { g(); }\n"
                      "kernel void k() { f(); }"}),
            "k.cl:2:16: error: recursive call of 'f'; OpenCL C has no recursion\n");
}

TEST(Link, RefusesACallOfTheWrongType) {
  EXPECT_EQ(error_in({"void f(int); kernel void k() { f(1); }", "void f(float x) {}"}),
            "k.cl:1:32: error: 'f' is declared here with another type than it is defined\n");
}

TEST(Link, RefusesWhatIsNotOpenClC) {
  EXPECT_EQ(error_in({"kernel void k(global int* p) { *p = __nvvm_read_ptx_sreg_tid_x(); }"}),
            "k.cl:1:37: error: the intrinsic 'llvm.nvvm.read.ptx.sreg.tid.x' is not part of "
            "OpenCL C\n");
  EXPECT_EQ(error_in({"kernel void k(global float* p) { *p = __builtin_fmodf(p[1], p[2]); }"}),
            "k.cl:1:39: error: this operation is not part of OpenCL C\n");
  EXPECT_THAT(error_in({"void f(void); kernel void k() { f(); }", "constant int f = 1;"}),
              HasSubstr("error: only a function can be called, and only by its own name"));
}

TEST(Link, RefusesAKernelThatWouldInlineBeyondMemory) {
  std::string source = "void f0(void) {}";
  for (int level = 1; level <= 80; ++level)
    source += fmt::format("void f{0}(void) {{ f{1}(); f{1}(); }}", level, level - 1);
  EXPECT_EQ(error_in({source + "kernel void k() { f80(); }"}),
            "k.cl:1: error: kernel 'k' has over 8000000 instructions once its calls are inlined\n");
}

TEST(Link, RefusesWhatIsNotAProgram) {
  EXPECT_EQ(error_in({}), "error: there is nothing to link\n");
  const ModuleResult result = link({.bitcodes = {"not bitcode"}});
  EXPECT_EQ(result.status, BuildStatus::failure);
  EXPECT_THAT(result.log, testing::StartsWith("error: cannot read the compiled program: "));
}

TEST(Link, RefusesAKernelFromAnotherCompiler) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic ignored;
  const auto module =
      llvm::parseAssemblyString("define ptx_kernel void @k() { ret void }", ignored, context);
  EXPECT_EQ(link({.bitcodes = {write_bitcode(*module)}}).log,
            "error: kernel 'k' was not compiled by Headrace\n");
}

} // namespace
} // namespace headrace::frontend
