// The choice of a tile, and the settings that steer it.

#include "cpu/cpu_case.h"
#include "support/scratch_folder.h"

#include <set>

namespace headrace::test {
namespace {

using testing::HasSubstr;

TEST(Tile, TheWidthCanBeForced) {
  const CpuCase test{kernel_with("out[i] = in[i];")};
  for (const unsigned width : {2, 8, 64})
    EXPECT_EQ(test.generate(false, {.simd_width = width}).code.value().width(), width);
  EXPECT_EQ(test.generate(false, {.simd_width = 1}).log,
            "note: kernel 'k' is not vectorised: HEADRACE_SIMD_WIDTH is 1\n");
}

TEST(Tile, TheWidthIsHalvedWhileTooManyRegistersSpill) {
  const CpuCase test{.source = kernel_with(R"(
                       float x = in[i], y = in[i + n], z = in[i + 2 * n];
                       float ratio = log(x / y) / sqrt(z);
                       out[i] = x * exp(-ratio * ratio) - y * exp(-z) * erf(ratio);)"),
                     .range = {.global = {1 << 16, 1, 1}}};
  const CpuCode tolerant = test.generate(true, {.spill_threshold = 256}).code.value();
  ASSERT_GT(tolerant.spills, 0);
  const CpuCode strict = test.generate(true, {.spill_threshold = tolerant.spills - 1}).code.value();
  EXPECT_LT(strict.width(), tolerant.width());
  EXPECT_LT(strict.spills, tolerant.spills);
}

TEST(Tile, LanesFollowTheDimensionThatIsConsecutive) {
  const CpuCase test{.source =
                         kernel_with("int y = get_global_id(1); out[i * n + y] = in[i * n + y];"),
                     .range = {.dimensions = 2, .global = {7, 100, 1}},
                     .n = 100};
  test.expect(Ints(test.in.begin(), test.in.begin() + 700));
  EXPECT_EQ(test.generate(false).code.value().tile[0], 1);
}

TEST(Tile, AGroupOfOneWorkItemIsScalar) {
  const CpuCase test{"__attribute__((reqd_work_group_size(1, 1, 1))) " +
                     kernel_with("out[get_group_id(0)] = 1;")};
  EXPECT_EQ(test.generate(false).log,
            "note: kernel 'k' is not vectorised: each of its groups has one work-item\n");
}

TEST(Tile, AGlobalIdThatIsSpeltOutDoesNotTieAKernelToItsGroups) {
  const CpuCase test{
      .source = kernel_with("out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = i;"),
      .range = {.offset = {5, 0, 0}, .global = {200, 1, 1}, .local = Size3{2, 1, 1}}};
  test.expect(tabulate(200, [](int i) { return i + 5; }));
  EXPECT_FALSE(test.generate(false).code.value().sees_groups);
}

TEST(Processor, AnUnknownOneIsAnError) {
  const CpuResult result = CpuCase{kernel_with("")}.generate(false, {.cpu = "z80"});
  EXPECT_FALSE(result.code);
  EXPECT_THAT(result.log, HasSubstr("error: HEADRACE_CPU: 'z80' is not a known "));
}

#ifdef __x86_64__
TEST(Processor, ItsRegistersSetTheWidth) {
  const CpuCase test{kernel_with("out[i] = in[i];")};
  for (const auto& [cpu, width] : {std::pair{"nehalem", 4}, {"haswell", 8}, {"znver4", 16}})
    EXPECT_EQ(test.generate(false, {.cpu = cpu, .runs_here = false}).code.value().width(), width);
}

TEST(Processor, OneWhoseCodeCannotRunHereIsRefused) {
  const CpuCase test{kernel_with("")};
  const char* foreign = __builtin_cpu_supports("fma4") ? "znver4" : "bdver1";
  EXPECT_THAT(test.generate(false, {.cpu = foreign}).log, HasSubstr("which this processor lacks"));
  EXPECT_EQ(test.generate(false, {.cpu = "pentium"}).log,
            "error: HEADRACE_CPU: 'pentium' is not a 64-bit processor\n");
}
#endif

TEST(Dump, HasEachStage) {
  const ScratchFolder folder;
  const Dump dump{folder.path(), {DumpKind::ir, DumpKind::cfg_only, DumpKind::assembly}};
  ASSERT_TRUE(CpuCase{kernel_with("out[i] = 1;")}.generate(false, {.dump = dump}).code);
  std::set<std::string> expected{"kernel.s"};
  for (const std::string stage :
       {"01-linked", "02-optimised", "03-prepared", "04-widened", "05-final"})
    expected.insert({stage + ".ll", stage + ".blocks.dot"});
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    names.insert(entry.path().filename());
  EXPECT_EQ(names, expected);
}

TEST(Cancel, EndsTheBuild) {
  const std::atomic<bool> cancelled = true;
  EXPECT_EQ(CpuCase{kernel_with("")}.generate(true, {.cancelled = &cancelled}).log,
            "error: the build was cancelled\n");
}

} // namespace
} // namespace headrace::test
