#include "server/recording/recorder.h"

#include <utility>

#include "proto/recording.pb.h"
#include "shared/protocol/input_runs.h"
#include "shared/protocol/values.h"

namespace statecraft {
namespace {

constexpr uint32_t kStepsPerKeyframe = 5 * kStepsPerSecond;

static_assert(static_cast<int>(RoomInput::Type::kSaved) == wire::RoomInput::SAVED);

}  // namespace

Recorder::Recorder(RecordingWriter& recording_writer, const std::string& name, Feed& feed,
                   const std::shared_ptr<const GameVersion>& game_version)
    : recording_writer_(recording_writer),
      file_(recording_writer.Begin(name, feed.room().seed())),
      feed_(feed),
      room_(feed.room()),
      game_version_(game_version) {
  Flush();
  recording_writer_.AddContent(file_, game_version);
  recording_writer_.AddScene(file_, game_version->PackageOf(room_.map()));
}

Recorder::~Recorder() { recording_writer_.Add(file_, std::move(chunk_)); }

void Recorder::OnRoomInput(const RoomInput& input, PlayerId player) {
  wire::RoomInput& it = *chunk_->mutable_stretch()->add_room_inputs();
  it.set_type(static_cast<wire::RoomInput::Type>(input.type));
  it.set_step(room_.step());
  it.set_player(player);
  it.set_name(input.text.name);
  it.set_argument(input.text.argument);
  Encode(input.saved, *it.mutable_saved(), *it.mutable_saved_contents());
  inputs_.resize(room_.players().size());
  if (input.type == RoomInput::Type::kJoin) inputs_[player] = {};
}

void Recorder::AddInput(PlayerId player, const InputFrame& frame, uint32_t view_gap) {
  wire::Stretch& stretch = *chunk_->mutable_stretch();
  WordWriter words;
  for (const uint32_t word : {static_cast<uint32_t>(stretch.hashes_size()), player, view_gap})
    words.Put(word);
  WriteRun({frame}, words);
  stretch.mutable_inputs()->Add(words.words().begin(), words.words().end());
}

void Recorder::OnStep() {
  chunk_->mutable_stretch()->add_hashes(static_cast<uint32_t>(HashOf(room_)));
  announcements_.insert(announcements_.end(), room_.announcements().begin(),
                        room_.announcements().end());
  if (room_.scene() != scene_) {
    Flush();
    return BeginScene();
  }
  if (room_.step() % kStepsPerSnapshot != 0) return;
  const bool first = viewpoint_.written_step == 0;
  AddFrame(false);
  if (first || room_.step() >= keyframe_step_ + kStepsPerKeyframe) AddFrame(true);
  if (chunk_->stretch().hashes_size() >= static_cast<int>(kStepsPerSecond)) Flush();
}

void Recorder::OnReload(const std::shared_ptr<const GameVersion>& game_version) {
  Flush();
  game_version_ = game_version;
  recording_writer_.AddContent(file_, game_version);
  BeginScene();
}

void Recorder::BeginScene() {
  scene_ = room_.scene();
  viewpoint_ = {};
  recording_writer_.AddScene(file_, game_version_->PackageOf(room_.map()));
  // Frames are of the same steps as the players' snapshots.
  if (room_.step() == 0 || room_.step() % kStepsPerSnapshot != 0) return;
  AddFrame(false);
  AddFrame(true);
}

void Recorder::AddFrame(bool as_keyframe) {
  wire::Stretch& stretch = *chunk_->mutable_stretch();
  wire::Frame& frame = as_keyframe ? *stretch.mutable_keyframe() : *stretch.add_frames();
  Viewpoint fresh;
  thread_local SnapshotWriter writer;
  const Words records = writer.Write(feed_, {.sees_all = true}, as_keyframe ? fresh : viewpoint_,
                                     SnapshotWriter::kNoBudget);
  frame.set_step(room_.step());
  frame.mutable_records()->Add(records.begin(), records.end());
  if (as_keyframe) {
    keyframe_step_ = room_.step();
  } else {
    viewpoint_.Acknowledge(room_.step());
    for (std::string& text : std::exchange(announcements_, {}))
      frame.add_announcements(std::move(text));
  }
  if (!as_keyframe && feed_.roster_step() + kStepsPerSnapshot <= room_.step()) return;
  std::vector<uint32_t> characters;
  for (const Player& player : room_.players()) {
    if (player.character.id != 0) characters.push_back(player.character.id);
  }
  if (as_keyframe || characters != characters_)
    frame.mutable_characters()->Add(characters.begin(), characters.end());
  characters_ = std::move(characters);
}

void Recorder::Flush() {
  if (chunk_) recording_writer_.Add(file_, std::move(chunk_));
  chunk_ = std::make_unique<wire::Chunk>();
  chunk_->mutable_stretch()->set_first_step(room_.step() + 1);
}

}  // namespace statecraft
