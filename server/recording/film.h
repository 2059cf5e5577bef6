#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/recording/chunks.h"
#include "server/replication/edition.h"
#include "server/world/commands.h"

namespace statecraft {

namespace wire {
class Frame;
class Stretch;
}  // namespace wire

/// A recording, indexed for showing. It needs no game, and keeps only the art in memory.
class Film {
 public:
  /// A stretch that has frames.
  struct Shot {
    uint64_t offset = 0;
    /// Whose manifest has `controls()` for its commands.
    std::shared_ptr<const Staging> staging;
    std::optional<uint32_t> keyframe_step;
  };
  /// In the order of controls().
  enum Control : uint8_t { kPause, kPlay, kSpeed, kSeek };

  /// Throws std::runtime_error if the file cannot be read, or has nothing to show.
  explicit Film(const std::filesystem::path& file);

  const std::string& room() const { return room_; }
  uint32_t last_step() const { return last_step_; }
  ChunkReader::Fault fault() const { return fault_; }
  const std::vector<CommandType>& controls() const { return controls_; }
  const std::vector<Shot>& shots() const { return shots_; }

  /// The last shot whose keyframe is not after `step`, or else the first.
  size_t ShotFor(uint32_t step) const;
  /// Null if the file has been damaged since.
  std::shared_ptr<const wire::Stretch> Read(size_t shot);

 private:
  ChunkReader reader_;
  ChunkReader::Fault fault_;
  std::string room_;
  uint32_t last_step_ = 0;
  std::vector<CommandType> controls_;
  std::vector<Shot> shots_;
};

}  // namespace statecraft
