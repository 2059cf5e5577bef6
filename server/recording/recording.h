#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/game/commands.h"
#include "server/recording/chunks.h"
#include "server/replication/game_version.h"

namespace statecraft {

namespace wire {
class Frame;
class Stretch;
}  // namespace wire

/// A recording, indexed for showing. It needs no game, and keeps only the art in memory.
class Recording {
 public:
  /// A stretch that has frames.
  struct IndexEntry {
    uint64_t offset = 0;
    /// Whose manifest has `controls()` for its commands.
    std::shared_ptr<const MapPackage> package;
    std::optional<uint32_t> keyframe_step;
  };
  /// In the order of controls().
  enum Control : uint8_t { kPause, kPlay, kSpeed, kSeek };

  /// Throws std::runtime_error if the file cannot be read, or has nothing to show.
  explicit Recording(const std::filesystem::path& file);

  const std::string& room() const { return room_; }
  uint32_t last_step() const { return last_step_; }
  ChunkReader::Fault fault() const { return fault_; }
  const std::vector<CommandType>& controls() const { return controls_; }
  const std::vector<IndexEntry>& index() const { return index_; }

  /// The last entry whose keyframe is not after `step`, or else the first.
  size_t EntryFor(uint32_t step) const;
  /// Null if the file has been damaged since.
  std::shared_ptr<const wire::Stretch> Read(size_t entry);

 private:
  ChunkReader reader_;
  ChunkReader::Fault fault_;
  std::string room_;
  uint32_t last_step_ = 0;
  std::vector<CommandType> controls_;
  std::vector<IndexEntry> index_;
};

}  // namespace statecraft
