#include "support/cores.h"
#include "support/files.h"
#include "support/settings.h"
#include "support/throws_input_error.h"

#include <cstdlib>

namespace headrace {
namespace {

struct Environment : testing::Test {
  static void clear() {
    for (const Setting& setting : settings_table())
      unsetenv(setting.variable);
  }
  void SetUp() override { clear(); }
  void TearDown() override { clear(); }

  static Settings with(const char* variable, const char* text) {
    setenv(variable, text, 1);
    return read_settings();
  }
};

TEST_F(Environment, AnEmptyVariableLeavesTheDefault) {
  const Settings settings = with("HEADRACE_THREADS", "");
  EXPECT_EQ(settings.threads, usable_cores());
  EXPECT_EQ(settings.cache_size, 512 << 20);
  EXPECT_EQ(settings.specialise, Specialise::background);
  EXPECT_FALSE(settings.dump.enabled());
  EXPECT_FALSE(settings.any_device_type);
}

TEST_F(Environment, EachVariableSetsItsField) {
  EXPECT_THAT(with("HEADRACE_DEVICES", "cpu,gpu").devices, testing::ElementsAre("cpu", "gpu"));
  EXPECT_TRUE(with("HEADRACE_ANY_DEVICE_TYPE", "1").any_device_type);
  EXPECT_EQ(with("HEADRACE_THREADS", "7").threads, 7);
  EXPECT_EQ(with("HEADRACE_SIMD_WIDTH", "64").simd_width, 64);
  EXPECT_EQ(with("HEADRACE_SPILL_THRESHOLD", "0").spill_threshold, 0);
  EXPECT_EQ(with("HEADRACE_CPU", "haswell").cpu, "haswell");
  EXPECT_EQ(with("HEADRACE_SPECIALISE", "always").specialise, Specialise::always);
  EXPECT_TRUE(with("HEADRACE_DUMP", "d").dump.wants(DumpKind::cfg_only));
  EXPECT_THAT(with("HEADRACE_DUMP_KINDS", "asm,ir").dump.kinds,
              testing::ElementsAre(DumpKind::ir, DumpKind::assembly));
  EXPECT_EQ(with("HEADRACE_CACHE_DIR", "c").cache_dir, "c");
  EXPECT_EQ(with("HEADRACE_CACHE_SIZE", "3G").cache_size, std::uint64_t{3} << 30);
  EXPECT_EQ(with("HEADRACE_CACHE_SIZE", "0").cache_size, 0);
}

TEST_F(Environment, TheCacheIsWhereXdgPutsIt) {
  setenv("HOME", "/home/a", 1);
  EXPECT_EQ(with("XDG_CACHE_HOME", "/var/c").cache_dir, "/var/c/headrace");
  EXPECT_EQ(with("XDG_CACHE_HOME", "relative").cache_dir, "/home/a/.cache/headrace");
  EXPECT_EQ(with("HOME", "").cache_dir, "");
}

TEST_F(Environment, ABadValueIsNamedWithWhatItShouldBe) {
  const auto expect_refused = [](const std::string& variable, const std::string& text,
                                 const std::string& wanted) {
    EXPECT_THAT([&] { with(variable.c_str(), text.c_str()); },
                throws_input_error(variable + " is '" + text + "', but must be " + wanted));
    clear();
  };
  for (const char* text : {"0", "-1", "4097", "2x"})
    expect_refused("HEADRACE_THREADS", text, "a number from 1 to 4096");
  for (const char* text : {"0", "3", "128", "wide"})
    expect_refused("HEADRACE_SIMD_WIDTH", text, "a power of two from 1 to 64");
  for (const char* text : {"M", "1T", "99999999999G"})
    expect_refused("HEADRACE_CACHE_SIZE", text, "a number of bytes, which may end in K, M or G");
  expect_refused("HEADRACE_SPECIALISE", "soon", "one of background, never, always");
  expect_refused("HEADRACE_DUMP_KINDS", "ir,", "one of source, log, ir, cfg, cfg-only, asm");
}

TEST(SettingsManual, IsCurrent) {
  EXPECT_THAT(read_file(HEADRACE_DOCS "/settings.md"), testing::HasSubstr(settings_manual()))
      << "The table in docs/settings.md should be:\n"
      << settings_manual();
}

} // namespace
} // namespace headrace
