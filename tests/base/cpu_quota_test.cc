#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "files/linux_calls.h"

namespace scorequant {
namespace {

// A folder that stands for the root of a file system.
class Cgroups : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& path, const std::string& text) const {
    const std::filesystem::path file = root_ + path;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << '\n';
  }

  std::string root_ = testing::TempDir() + "cgroups-XXXXXX";
};

TEST_F(Cgroups, NoFilesMeanNoQuota) {
  EXPECT_EQ(CpuQuota(root_), std::nullopt);
}

TEST_F(Cgroups, Version2TakesTheTightestQuotaOnTheWayUp) {
  Write("/proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  Write("/proc/self/cgroup", "0::/batch/job:7");
  Write("/sys/fs/cgroup/batch/job:7/cpu.max", "max 100000");
  Write("/sys/fs/cgroup/batch/other/cpu.max", "100000 100000");
  EXPECT_EQ(CpuQuota(root_), std::nullopt);
  Write("/sys/fs/cgroup/batch/job:7/cpu.max", "800000 100000");
  EXPECT_EQ(CpuQuota(root_), 8);
  Write("/sys/fs/cgroup/batch/cpu.max", "250000 100000");
  EXPECT_EQ(CpuQuota(root_), 3);
  Write("/sys/fs/cgroup/cpu.max", "1000 100000");
  EXPECT_EQ(CpuQuota(root_), 1);
}

TEST_F(Cgroups, Version2InAContainersOwnNamespace) {
  Write("/proc/self/mountinfo", "30 22 0:26 / /c\\040g ro - cgroup2 cgroup rw");
  Write("/proc/self/cgroup", "0::/");
  Write("/c g/cpu.max", "200000 50000");
  EXPECT_EQ(CpuQuota(root_), 4);
  for (const char* damaged : {"", "200000", "200000 0", "many 100000"}) {
    Write("/c g/cpu.max", damaged);
    EXPECT_EQ(CpuQuota(root_), std::nullopt) << damaged;
  }
}

TEST_F(Cgroups, Version1UnderAMountOfPartOfTheTree) {
  Write("/proc/self/mountinfo",
        "31 22 0:27 /pod /cg/set ro - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 /pod /cg/cpu ro master:9 - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:29 / /cg/unified ro - cgroup2 cgroup2 rw");
  Write("/proc/self/cgroup", "5:cpuset:/pod\n4:cpu,cpuacct:/pod/task\n0::/");
  for (const std::string folder : {"/cg/cpu", "/cg/cpu/task"}) {
    Write(folder + "/cpu.cfs_quota_us", "-1");
    Write(folder + "/cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(CpuQuota(root_), std::nullopt);
  Write("/cg/cpu/cpu.cfs_quota_us", "600000");
  EXPECT_EQ(CpuQuota(root_), 6);
  Write("/cg/cpu/task/cpu.cfs_quota_us", "150000");
  EXPECT_EQ(CpuQuota(root_), 2);
  Write("/proc/self/cgroup", "4:cpu,cpuacct:/pod2");
  EXPECT_EQ(CpuQuota(root_), std::nullopt);
}

}  // namespace
}  // namespace scorequant
