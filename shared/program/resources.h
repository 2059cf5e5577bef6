#pragma once

#include <cstdint>
#include <filesystem>

namespace statecraft {

/// What the machine, its control groups and the process's own limits let it use.
class Resources {
 public:
  struct Memory {
    /// In bytes, by whichever limit is the nearest.
    uint64_t used = 0;
    uint64_t free = UINT64_MAX;
  };

  /// `root` has the folders proc and sys.
  explicit Resources(std::filesystem::path root = "/") : root_(std::move(root)) {}

  /// How many cores it can keep busy. A part of one counts as one.
  size_t Cores() const;
  Memory ReadMemory() const;

 private:
  std::filesystem::path root_;
};

/// UINT64_MAX if there is no limit. `resource` is one of getrlimit's.
uint64_t ResourceLimit(int resource);

}  // namespace statecraft
