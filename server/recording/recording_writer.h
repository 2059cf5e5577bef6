#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "server/replication/game_version.h"

namespace statecraft {

namespace wire {
class Chunk;
}

/// Writes the recordings of all a server's rooms, on a thread of its own. A recording that cannot
/// be written, or falls far behind, is stopped. Safe from any thread.
class RecordingWriter {
 public:
  /// One recording.
  struct RecordingFile {
    std::filesystem::path file;
    std::atomic<bool> stopped = false;
    /// These are the writer's thread's.
    bool begun = false;
    std::set<Key> assets;
  };
  using OnFailure = std::function<void(const std::filesystem::path& file, const std::string& why)>;

  /// Anyone who can join can open rooms, and must not be able to fill the disk that saves are on.
  static constexpr uintmax_t kUsualReserve = uintmax_t{256} << 20;

  /// Makes the folder. Throws std::runtime_error if it may not write there. Recordings stop, or
  /// never begin, when fewer than `reserve_bytes` are free.
  RecordingWriter(std::filesystem::path folder, OnFailure on_failure,
                  uintmax_t reserve_bytes = kUsualReserve);
  /// Writes what is left.
  ~RecordingWriter() = default;
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;

  std::shared_ptr<RecordingFile> Begin(const std::string& room, uint64_t seed);
  void Add(const std::shared_ptr<RecordingFile>& recording, std::unique_ptr<wire::Chunk> chunk);
  void AddContent(const std::shared_ptr<RecordingFile>& recording,
                  std::shared_ptr<const GameVersion> game_version);
  void AddScene(const std::shared_ptr<RecordingFile>& recording,
                std::shared_ptr<const MapPackage> package);

  uint64_t failures() const { return failures_; }

 private:
  struct Job {
    std::shared_ptr<RecordingFile> recording;
    /// Gives the bytes to append.
    std::move_only_function<std::string() const> pack;
  };

  void Queue(Job job);
  void Run(const std::stop_token& stop);
  void RequireSpace(size_t bytes) const;
  /// Makes sure of a shared file, and marks it as in use today.
  void Share(const std::string& name, std::string_view bytes);
  void Append(RecordingFile& recording, std::string_view bytes);
  void Stop(RecordingFile& recording, const std::string& why);

  const std::filesystem::path folder_;
  const OnFailure on_failure_;
  const uintmax_t reserve_bytes_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Job> jobs_;
  std::atomic<uint64_t> failures_ = 0;
  /// The last version that was packed, since room after room begins with the same.
  std::shared_ptr<const GameVersion> packed_version_;
  std::string packed_content_;
  /// Its files that are shared, by their names.
  std::map<std::string, std::string_view> shared_content_;
  std::jthread thread_;
};

}  // namespace statecraft
