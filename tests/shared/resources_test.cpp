#include "shared/program/resources.h"

#include <gtest/gtest.h>

#include "tests/support/folders.h"

namespace statecraft {
namespace {

TEST(Resources, FollowTheTightestControlGroupOfVersion2) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "0::/pods/a:b\n");
  root.Write("proc/self/status", "Name:\tserver\nVmRSS:\t    100 kB\n");
  root.Write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");
  root.Write("sys/fs/cgroup/pods/a:b/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/pods/a:b/memory.max", "max\n");
  EXPECT_EQ(Resources(root.path()).Cores(), Resources("/nowhere").Cores());
  EXPECT_EQ(Resources(root.path()).ReadMemory().free, 8000 * 1024);

  root.Write("sys/fs/cgroup/pods/cpu.max", "50000 100000\n");
  root.Write("sys/fs/cgroup/pods/memory.max", "1000000\n");
  root.Write("sys/fs/cgroup/pods/memory.current", "900000\n");
  root.Write("sys/fs/cgroup/pods/memory.stat",
             "anon 600000\ninactive_file 200000\nactive_file 100000\n");
  EXPECT_EQ(Resources(root.path()).Cores(), 1);
  EXPECT_EQ(Resources(root.path()).ReadMemory().free, 400'000);
  EXPECT_EQ(Resources(root.path()).ReadMemory().used, 100 * 1024);
}

TEST(Resources, FollowVersion1AsAContainerSeesIt) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/f00\n3:memory:/docker/f00\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(Resources(root.path()).Cores(), Resources("/nowhere").Cores());
  EXPECT_EQ(Resources(root.path()).ReadMemory().free, UINT64_MAX);

  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
  root.Write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1001\n");
  EXPECT_EQ(Resources(root.path()).Cores(), 1);
  EXPECT_EQ(Resources(root.path()).ReadMemory().free, 0);
}

}  // namespace
}  // namespace statecraft
