#include "devices/versions/versions.h"

#include <gtest/gtest.h>

namespace headrace {
namespace {

using namespace std::chrono_literals;
using Values = std::vector<Assumptions::Value>;

/// A kernel with two values to watch, whose versions arrive as soon as they are asked for.
struct SpecialiserTest : testing::Test {
  SpecialiserTest() { add({}, false); }

  void add(const Assumptions& assumptions, bool tuned) { versions.add({assumptions, tuned}); }

  const KernelVersion& launch(std::uint64_t size, std::uint64_t step,
                              std::chrono::nanoseconds time) {
    const Observation seen{.values = {size, step}};
    const KernelVersion& version = *versions.best_for(seen);
    specialiser.record(seen, true, version, time);
    if (const std::optional<Assumptions> steady = specialiser.end_period()) {
      add(*steady, true);
      compiled.push_back(steady->values);
    }
    return version;
  }

  Specialiser specialiser{{0, 1}};
  Versions<KernelVersion> versions{nullptr, {}, Specialise::never};
  std::vector<Values> compiled;
};

TEST_F(SpecialiserTest, AKernelThatBarelyRunsIsLeftAlone) {
  for (int i = 0; i < 14; ++i)
    launch(100, 7, 1ms);
  EXPECT_TRUE(compiled.empty());
}

TEST_F(SpecialiserTest, WhatNeverChangesIsAssumedOnce) {
  for (int step = 0; step < 10000; ++step)
    launch(100, step, 1ms);
  EXPECT_EQ(compiled, (std::vector<Values>{{{0, 100}}}));
}

TEST_F(SpecialiserTest, ACounterOfLongLaunchesMisleadsItOnlyOnce) {
  for (int step = 0; step < 100; ++step)
    launch(100, step, 10s);
  EXPECT_EQ(compiled, (std::vector<Values>{{{0, 100}, {1, 0}}, {{0, 100}}}));
}

TEST_F(SpecialiserTest, ANewSizeGetsANewVersion) {
  for (const std::uint64_t size : {100, 200, 300}) {
    for (int i = 0; i < 2000; ++i)
      launch(size, 7, 1ms);
    EXPECT_EQ(launch(size, 7, 1ms).assumptions.values, (Values{{0, size}, {1, 7}}));
  }
}

TEST_F(SpecialiserTest, SizesWithoutEndRunTunedInABoundedNumberOfVersions) {
  for (std::uint64_t size = 0; size < 100; ++size)
    for (int i = 0; i < 10; ++i)
      launch(size, size / 50, 100s);
  EXPECT_EQ(compiled.size(), Specialiser::most_versions);
  EXPECT_TRUE(launch(1000, 8, 1ms).tuned);
}

} // namespace
} // namespace headrace
