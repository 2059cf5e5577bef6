#include "shared/program/resources.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/text.h"

namespace statecraft {

namespace {

namespace fs = std::filesystem;

// The word after `key` in one of the kernel's files or, with no key, after `skip` others. Nothing
// unless that is a number from 0 up, as "max" and -1 both mean no limit.
std::optional<uint64_t> KernelNumber(const fs::path& file, std::string_view key = "",
                                     int skip = 0) {
  std::ifstream in(file);
  std::string word;
  while (!key.empty() && in >> word && word != key) continue;
  for (; skip > 0; --skip) in >> word;
  const std::optional<double> number = in >> word ? ParseNumber(word) : std::nullopt;
  return number && *number >= 0 && *number < 0x1p62 ? std::optional<uint64_t>(*number)
                                                    : std::nullopt;
}

// The folders of the process's control group and of all above it, in either version's layout. In a
// container, only the last few exist.
std::vector<fs::path> GroupsOf(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream in(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       getline(in, id, ':') && getline(in, controllers, ':') && getline(in, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains("," + controller + ","))
      continue;
    const fs::path top = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    for (fs::path group = fs::path(path).relative_path(); !group.empty();
         group = group.parent_path())
      folders.push_back(top / group);
    folders.push_back(top);
  }
  return folders;
}

}  // namespace

uint64_t ResourceLimit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

size_t Resources::Cores() const {
  cpu_set_t allowed;
  uint64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const auto bound = [&](std::optional<uint64_t> quota, std::optional<uint64_t> period) {
    if (quota && period > 0U)
      cores = std::clamp<uint64_t>((*quota + *period - 1) / *period, 1, cores);
  };
  for (const fs::path& group : GroupsOf(root_, "cpu")) {
    bound(KernelNumber(group / "cpu.max"), KernelNumber(group / "cpu.max", "", 1));
    bound(KernelNumber(group / "cpu.cfs_quota_us"), KernelNumber(group / "cpu.cfs_period_us"));
  }
  return cores;
}

Resources::Memory Resources::ReadMemory() const {
  const auto own = [&](const char* key) {
    return KernelNumber(root_ / "proc/self/status", key).value_or(0) << 10;
  };
  const uint64_t resident = own("VmRSS:");
  Memory nearest;
  const auto bound = [&](uint64_t used, uint64_t limit, uint64_t taken) {
    if (const uint64_t free = limit - std::min(taken, limit); free < nearest.free)
      nearest = {used, free};
  };
  if (const auto available = KernelNumber(root_ / "proc/meminfo", "MemAvailable:"))
    bound(resident, *available << 10, 0);
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    if (const uint64_t limit = ResourceLimit(resource); limit != UINT64_MAX)
      bound(own(key), limit, own(key));
  }
  struct Layout {
    const char* limit;
    const char* usage;
    const char* prefix;
  };
  for (const fs::path& group : GroupsOf(root_, "memory")) {
    for (const Layout it : {Layout{"memory.max", "memory.current", ""},
                            {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}}) {
      const std::optional<uint64_t> limit = KernelNumber(group / it.limit);
      if (!limit) continue;
      uint64_t taken = KernelNumber(group / it.usage).value_or(0);
      // The kernel drops cached files before it refuses anything.
      for (const char* cache : {"inactive_file", "active_file"})
        taken -= std::min(
            KernelNumber(group / "memory.stat", std::string(it.prefix) + cache).value_or(0), taken);
      bound(resident, *limit, taken);
    }
  }
  return nearest;
}

}  // namespace statecraft
