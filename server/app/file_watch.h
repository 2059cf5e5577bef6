#pragma once

#include <filesystem>
#include <map>
#include <utility>

namespace statecraft {

/// Notices when files are written, made or removed, by looking at them when it is asked.
class FileWatch {
 public:
  /// A folder changes when its list of files does.
  void Add(const std::filesystem::path& path) { stamps_.try_emplace(path, StampOf(path)); }

  /// Since the last call.
  bool Changed() {
    bool changed = false;
    for (auto& [path, stamp] : stamps_) {
      const Stamp now = StampOf(path);
      changed = std::exchange(stamp, now) != now || changed;
    }
    return changed;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

  static Stamp StampOf(const std::filesystem::path& path) {
    // Each then gives a value of its own.
    std::error_code missing;
    return {last_write_time(path, missing), file_size(path, missing)};
  }

  std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace statecraft
