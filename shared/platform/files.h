#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace statecraft {

/// On Windows, a path's own conversions use the code page of whatever program has loaded this.
std::filesystem::path PathFromUtf8(std::string_view text);
std::string ToUtf8(const std::filesystem::path& path);

/// Reads a whole file. Throws std::runtime_error, naming the file and the cause, if it cannot or if
/// the file is larger than `most_bytes`.
std::string ReadFile(const std::filesystem::path& path, size_t most_bytes);

/// Replaces a file's content. Throws std::runtime_error, naming the file and the cause.
void WriteFile(const std::filesystem::path& path, std::string_view content);
/// Adds to the end of a file, and throws in the same way.
void AppendToFile(const std::filesystem::path& path, std::string_view content);

/// The deepest folder that holds all of these absolute, normal paths. There must be one.
std::filesystem::path CommonFolder(const std::set<std::filesystem::path>& paths);

/// Throws as WriteFile would, but keeps what the file holds. A missing file is made empty.
void CheckWritable(const std::filesystem::path& path);

/// Whether a call waits for the disk, or leaves what it wrote for the kernel to put there.
enum class Durability : uint8_t { kOnDisk, kCached };

/// Makes a file that only its owner can read, and its folders. The file appears whole or not at
/// all, and one that exists already is left as it is. What root makes belongs to the owner of the
/// folder that it is in. Throws std::runtime_error.
void CreatePrivateFile(const std::filesystem::path& path, std::string_view content,
                       Durability durability = Durability::kOnDisk);

/// The same, but it takes the place of a file that exists.
void ReplacePrivateFile(const std::filesystem::path& path, std::string_view content);

/// Keeps other processes, and other locks in this one, from locking a file for as long as it lives.
class FileLock {
 public:
  /// Makes the file and its folders if need be. Throws std::runtime_error.
  FileLock(const std::filesystem::path& path, bool wait);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// False if another has it, and there was no waiting.
  bool held() const { return held_; }

 private:
  intptr_t file_ = -1;
  bool held_ = false;
};

/// The environment variable's value; empty if it is not set.
std::string Environment(const std::string& name);

/// Where keys are kept: `chosen` if it is not empty, and else "statecraft" in the system's usual
/// folder for that.
std::filesystem::path StateFolder(const std::filesystem::path& chosen);
/// The same for what can be fetched again.
std::filesystem::path CacheFolder(const std::filesystem::path& chosen);

}  // namespace statecraft
