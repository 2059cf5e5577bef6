#include "server/recording/verify.h"

#include <algorithm>
#include <stdexcept>

#include "proto/recording.pb.h"
#include "server/recording/recorder.h"
#include "server/recording/shared_files.h"
#include "shared/base/format.h"
#include "shared/platform/temp_folder.h"
#include "shared/protocol/input_runs.h"
#include "shared/protocol/values.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

void Require(bool holds) {
  if (!holds) throw std::runtime_error("the recording makes no sense");
}

fs::path Inside(const std::string& text) {
  const fs::path path = text;
  Require(!path.empty() && path.is_relative() && std::count(path.begin(), path.end(), "..") == 0 &&
          !text.contains('\0'));
  return path;
}

std::shared_ptr<const Game> Unpack(const wire::Content& content, const Vocabulary& vocabulary) {
  const TempFolder folder;
  for (const wire::Content::File& file : content.files())
    folder.Write(Inside(file.path()), file.content());
  Problems problems;
  const GameSource source{folder.path() / Inside(content.folder()),
                          content.map().empty() ? "" : folder.path() / Inside(content.map())};
  if (auto game = LoadGame(source, vocabulary, problems)) return game;
  std::vector<std::string> lines = problems.Lines();
  std::erase_if(lines, [](const std::string& line) { return line.contains(": note: "); });
  throw std::runtime_error(
      Format("this build cannot load the recording's game:\n{}", Join(lines, "\n")));
}

class Rerun {
 public:
  Rerun(std::shared_ptr<const Game> game, uint64_t seed) : room_(std::move(game), seed) {}

  Simulation& room() { return room_; }

  /// False once a step differs.
  bool Play(const wire::Stretch& stretch) {
    Require(stretch.first_step() == room_.step() + 1);
    auto input = stretch.room_inputs().begin();
    const auto give_room_inputs = [&] {
      for (; input != stretch.room_inputs().end() && input->step() == room_.step(); ++input)
        Give(*input);
    };
    WordReader inputs({stretch.inputs().data(), static_cast<size_t>(stretch.inputs_size())});
    for (uint32_t index = 0; std::cmp_less(index, stretch.hashes_size()); ++index) {
      give_room_inputs();
      while (!inputs.done() && WordReader(inputs).Get() == index) ReadInput(inputs);
      Step();
      if (static_cast<uint32_t>(HashOf(room_)) != stretch.hashes(static_cast<int>(index)))
        return false;
    }
    give_room_inputs();
    Require(input == stretch.room_inputs().end());
    return true;
  }

 private:
  bool IsSeated(PlayerId id) const {
    return id < room_.players().size() && room_.player(id).seated;
  }

  void Give(const wire::RoomInput& it) {
    constexpr size_t kMostPlayers = 4096;
    const bool joins = it.type() == wire::RoomInput::JOIN;
    Require(wire::RoomInput::Type_IsValid(it.type()) && it.player() < kMostPlayers &&
            (joins || IsSeated(it.player())));
    RoomInput input{static_cast<RoomInput::Type>(it.type()),
                    it.player(),
                    {it.name(), it.argument()},
                    {it.saved().begin(), it.saved().end()}};
    for (const auto& [name, datum] : it.saved_contents()) {
      const std::optional<Value> value = Decode(datum);
      Require(value.has_value());
      input.saved[name] = *value;
    }
    Require(input.GiveTo(room_) == it.player());
    inputs_.resize(room_.players().size());
    if (joins) inputs_[it.player()] = {};
  }

  void ReadInput(WordReader& in) {
    in.Get();
    const PlayerId player = in.Get();
    const uint32_t view_gap = in.Get();
    Require(IsSeated(player));
    inputs_[player] = {ReadRun(in).first, view_gap};
    Require(in.ok());
  }

  void Step() {
    for (PlayerId id = 0; id < inputs_.size(); ++id) {
      if (room_.player(id).character.id == 0) continue;
      room_.SetInput(id, inputs_[id].frame, inputs_[id].view_gap);
      inputs_[id].frame = inputs_[id].frame.Continued();
    }
    room_.Step();
  }

  Simulation room_;
  std::vector<StandingInput> inputs_;
};

}  // namespace

Verification Verify(const fs::path& file, const Vocabulary& vocabulary) {
  ChunkReader reader(file);
  wire::Opening opening;
  std::optional<Rerun> rerun;
  for (wire::Chunk chunk; reader.Next(chunk);) {
    if (chunk.has_opening()) opening = chunk.opening();
    if (chunk.has_content()) TakeInSharedFiles(chunk, file);
    if (chunk.has_content() && rerun) rerun->room().Reload(Unpack(chunk.content(), vocabulary));
    if (chunk.has_content() && !rerun)
      rerun.emplace(Unpack(chunk.content(), vocabulary), opening.seed());
    if (!chunk.has_stretch()) continue;
    Require(rerun.has_value());
    if (!rerun->Play(chunk.stretch()))
      return {.steps = rerun->room().step() - 1,
              .differs = true,
              .other_rules = opening.rules() != kRulesVersion};
  }
  return {rerun ? rerun->room().step() : 0, false, reader.fault()};
}

}  // namespace statecraft
