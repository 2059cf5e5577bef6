#pragma once

#include <memory>
#include <vector>

#include "server/recording/recording_writer.h"
#include "server/replication/snapshot_writer.h"
#include "server/simulation/room_input.h"

namespace statecraft {

/// What a player's input is in a recording, until the recording says otherwise.
struct StandingInput {
  InputFrame frame;
  uint32_t view_gap = 0;
};

/// Notes all that one room is given, and all that happens in it, for the writer. Each call comes
/// after the room has had the same.
class Recorder {
 public:
  /// The room has not stepped yet. The writer and the feed must outlive it.
  Recorder(RecordingWriter& recording_writer, const std::string& name, Feed& feed,
           const std::shared_ptr<const GameVersion>& game_version);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  bool stopped() const { return file_->stopped; }

  void OnRoomInput(const RoomInput& input, PlayerId player);
  void OnInput(PlayerId player, const InputFrame& frame, uint32_t view_gap) {
    StandingInput& standing = inputs_[player];
    if (frame != standing.frame || view_gap != standing.view_gap) AddInput(player, frame, view_gap);
    standing = {frame.Continued(), view_gap};
  }
  /// These two come after the feed has captured.
  void OnStep();
  void OnReload(const std::shared_ptr<const GameVersion>& game_version);

 private:
  void AddInput(PlayerId player, const InputFrame& frame, uint32_t view_gap);
  void BeginScene();
  void AddFrame(bool as_keyframe);
  void Flush();

  RecordingWriter& recording_writer_;
  std::shared_ptr<RecordingWriter::RecordingFile> file_;
  Feed& feed_;
  const Simulation& room_;
  std::shared_ptr<const GameVersion> game_version_;
  std::unique_ptr<wire::Chunk> chunk_;
  std::vector<StandingInput> inputs_;
  uint32_t scene_ = 0;
  Viewpoint viewpoint_;
  uint32_t keyframe_step_ = 0;
  std::vector<uint32_t> characters_;
  std::vector<std::string> announcements_;
};

}  // namespace statecraft
