#include "support/cores.h"
#include "support/files.h"
#include "support/scratch_folder.h"

#include <gtest/gtest.h>

#include <sched.h>

namespace headrace {
namespace {

struct Cgroups : testing::Test {
  void write(const std::string& name, std::string_view text) const {
    create_folder((root / name).parent_path());
    write_file(root / name, text);
  }

  ScratchFolder root;
};

TEST_F(Cgroups, TheTightestGroupAboveTheProcessCountsRoundedUp) {
  write("proc/self/cgroup", "0::/a/b/c\n");
  write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/a/b/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/a/b/c/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_core_limit(root.path()), 3);
}

TEST_F(Cgroups, AContainerOfVersion1SeesItsGroupAtTheMount) {
  write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_core_limit(root.path()), 2);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_core_limit(root.path()), std::nullopt);
}

TEST(UsableCores, FollowsAffinity) {
  const auto exit_with_count_when_pinned = [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    std::_Exit(usable_cores());
  };
  EXPECT_EXIT(exit_with_count_when_pinned(), testing::ExitedWithCode(1), "");
}

} // namespace
} // namespace headrace
