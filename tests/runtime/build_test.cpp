#include "runtime/build.h"
#include "runtime/options.h"
#include "support/digest.h"
#include "support/files.h"
#include "support/scratch_folder.h"
#include "support/throws_input_error.h"

#include <gmock/gmock.h>

namespace headrace::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(SplitOptions, FollowsTheShell) {
  EXPECT_THAT(split_options(" \t\n"), ElementsAre());
  EXPECT_THAT(split_options("-DA=1  -w\n-I x"), ElementsAre("-DA=1", "-w", "-I", "x"));
  EXPECT_THAT(split_options(R"(-I"a b" '-DC="d"' e\ f "")"),
              ElementsAre("-Ia b", R"(-DC="d")", "e f", ""));
  EXPECT_THAT(split_options(R"(-DS=\"x\" "a\"\n" '\')"),
              ElementsAre(R"(-DS="x")", R"(a"\n)", R"(\)"));
}

TEST(SplitOptions, RefusesAnOpenQuote) {
  EXPECT_THAT([] { split_options("-I\"a b"); },
              throws_input_error("the build options lack a closing \""));
}

/// Its bitcode is the source, and its result is otherwise what the test says.
class FakeCompiler final : public Compiler {
public:
  [[nodiscard]] ModuleResult compile(const CompileRequest& request) const override {
    ModuleResult result = outcome;
    result.module.bitcode = request.source.text;
    return result;
  }
  [[nodiscard]] ModuleResult link(const LinkRequest& request) const override {
    return {.status = BuildStatus::success,
            .log = "linked\n",
            .module = {.bitcode = "linked " + request.bitcodes.at(0)}};
  }
  [[nodiscard]] CpuResult generate_cpu(const CpuRequest& /*request*/) const override { return {}; }
  [[nodiscard]] FpgaResult generate_fpga(const FpgaRequest& /*request*/) const override {
    return {};
  }
  [[nodiscard]] GpuResult generate_gpu(const GpuRequest& /*request*/) const override { return {}; }

  ModuleResult outcome{.status = BuildStatus::success, .log = "compiled\n"};
};

class CachedBuild : public testing::Test {
protected:
  ModuleResult build() {
    const auto load = [this]() -> const Compiler& {
      ++loads;
      return fake;
    };
    return Builder(settings, load).compile_and_link(request);
  }

  /// Whether a build now needs the compiler.
  bool misses() {
    loads = 0;
    build();
    return loads > 0;
  }

  ScratchFolder folder;
  Settings settings{.cache_dir = folder / "cache", .cache_size = 1 << 20};
  CompileRequest request{.source = {"dir/kernel.cl", "text"}};
  FakeCompiler fake;
  int loads = 0;
};

TEST_F(CachedBuild, RepeatsWithoutLoadingTheCompiler) {
  EXPECT_TRUE(misses());
  EXPECT_FALSE(misses());
  const ModuleResult result = build();
  EXPECT_EQ(result.status, BuildStatus::success);
  EXPECT_EQ(result.log, "compiled\nlinked\n");
  EXPECT_EQ(result.module.bitcode, "linked text");
}

TEST_F(CachedBuild, DependsOnEveryPartOfTheRequest) {
  build();
  const std::function<void()> changes[] = {
      [&] { request.source.text += " "; },
      [&] { request.source.name = "other.cl"; },
      [&] { request.options = {"-DA", "B"}; },
      [&] { request.options = {"-D", "AB"}; },
      [&] { request.headers = {{"a.h", "1"}}; },
      [&] { request.headers = {{"a.h", "2"}}; },
      [&] { request.dialect.extensions = {"x"}; },
      [&] { std::swap(request.dialect.features, request.dialect.extensions); },
  };
  for (const auto& change : changes) {
    change();
    EXPECT_TRUE(misses()) << "change " << &change - changes;
  }
}

TEST_F(CachedBuild, IsStaleWhenAnIncludedFileChanges) {
  write_file(folder / "a.h", "old");
  fake.outcome.dependencies = {{folder / "a.h", digest("old")}};
  build();
  EXPECT_FALSE(misses());
  write_file(folder / "a.h", "new");
  EXPECT_TRUE(misses());
}

TEST_F(CachedBuild, IsStaleWhenAFileAppearsEarlierInTheSearch) {
  fake.outcome.dependencies = {{folder / "a.h", std::nullopt}};
  build();
  EXPECT_FALSE(misses());
  write_file(folder / "a.h", "");
  EXPECT_TRUE(misses());
}

TEST_F(CachedBuild, DependsOnTheWorkingFolderOnlyIfItLookedAtFiles) {
  const auto misses_elsewhere = [&] {
    build();
    const fs::path before = fs::current_path();
    fs::current_path(settings.cache_dir);
    const bool missed = misses();
    fs::current_path(before);
    return missed;
  };
  EXPECT_FALSE(misses_elsewhere());
  request.source.text = "#include";
  fake.outcome.dependencies = {{folder / "a.h", std::nullopt}};
  EXPECT_TRUE(misses_elsewhere());
}

TEST_F(CachedBuild, KeepsNeitherFailuresNorWhatReadsTheClock) {
  fake.outcome.repeatable = false;
  build();
  EXPECT_TRUE(misses());
  fake.outcome = {.status = BuildStatus::failure, .log = "error"};
  EXPECT_EQ(build().log, "error");
  EXPECT_TRUE(misses());
}

TEST_F(CachedBuild, CompilesAgainToDump) {
  build();
  settings.dump = {folder / "dump", {DumpKind::source, DumpKind::log}};
  EXPECT_TRUE(misses());
  std::map<std::string, std::string> dumped;
  for (const fs::directory_entry& file : fs::directory_iterator(settings.dump.folder))
    dumped[file.path().extension()] = read_file(file);
  EXPECT_THAT(dumped, ElementsAre(testing::Pair(".cl", "text"),
                                  testing::Pair(".log", "compiled\nlinked\n")));
}

} // namespace
} // namespace headrace::test
