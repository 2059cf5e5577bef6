// The machines, the level and the character's state that a server sends for prediction.
#include "client/predictor/predictor.h"
#include "proto/rules.pb.h"
#include "server/replication/own_state_writer.h"
#include "server/replication/snapshot_writer.h"
#include "tests/fuzz/pieces.h"
#include "tests/support/served.h"

namespace statecraft {
namespace {

// The first snapshot of a real game, to be damaged.
struct Start : Served {
  explicit Start(const std::string& folder) : Served(folder) {
    Simulation room(game_version.game, 1);
    Feed feed(room);
    room.seats().Add("Ada");
    while (room.step() < kStepsPerSnapshot) {
      room.Step();
      feed.Capture();
    }
    Entity& own = *room.Find(room.player(0).character);
    Viewpoint viewpoint;
    OwnView view;
    records.assign_range(SnapshotWriter().Write(feed, {own.body.feet, own.slot}, viewpoint));
    state.assign_range(OwnStateWriter().Write(own, 0, view));
  }

  std::vector<uint32_t> records;
  std::vector<uint32_t> state;
};

uint32_t TakeWord(Pieces& pieces) {
  uint32_t word = 0;
  for (int bytes = 1 + pieces.Byte() % 4; bytes > 0; --bytes) word = word << 8 | pieces.Byte();
  return word;
}

// Damage to bytes mostly breaks the encoding, so the tree's own fields are changed too.
std::string Reword(const std::string& sound, Pieces& pieces) {
  wire::Rules rules;
  static_cast<void>(rules.ParseFromString(sound));
  for (wire::KindRules& kind : *rules.mutable_kinds()) {
    for (int left = kind.nodes().empty() ? 0 : pieces.Byte() % 8; left > 0; --left) {
      wire::KindRules::Node& node =
          *kind.mutable_nodes(static_cast<int>(TakeWord(pieces) % kind.nodes().size()));
      const uint8_t choice = pieces.Byte() % 4;
      if (choice == 0) node.set_name(std::string(pieces.Text()));
      if (choice == 1) node.set_text(std::string(pieces.Text()));
      if (choice == 2) node.set_number(std::bit_cast<float>(TakeWord(pieces)));
      if (choice == 3) node.set_type(pieces.Byte());
    }
  }
  return rules.SerializeAsString();
}

void Try(Bytes input) {
  static const std::array starts = {Start("shared/games/platformer"),
                                    Start("shared/games/dungeon")};
  Pieces pieces(input);
  const Start& start = starts[pieces.Byte() % starts.size()];
  Catalog catalog = start.catalog;
  catalog.rules = pieces.Damage(Reword(catalog.rules, pieces));
  Replica replica(catalog);
  std::optional<Predictor> predictor;
  try {
    predictor.emplace(catalog, replica);
  } catch (const std::runtime_error&) {
    return;
  }
  Predictor::Frames frames;
  for (uint32_t turn = 1; turn < 32 && (turn < 3 || !pieces.done()); ++turn) {
    static_cast<void>(
        replica.Apply(turn * kStepsPerSnapshot, turn == 1 ? Words(start.records) : Words()));
    std::vector<uint32_t> changes = turn == 1 ? start.state : std::vector<uint32_t>();
    for (int left = pieces.Byte() % 8; left > 0; --left) changes.push_back(TakeWord(pieces));
    const int64_t jump = pieces.Byte() == 255 ? static_cast<int32_t>(TakeWord(pieces)) : 0;
    predictor->OnSnapshot(int64_t{turn} * kStepsPerSnapshot + jump, changes, frames);
    for (int made = 0; made < 3; ++made) {
      frames.Push({pieces.Byte(), pieces.Byte(), static_cast<int8_t>(pieces.Byte()),
                   static_cast<int8_t>(pieces.Byte())});
      predictor->Advance(frames, static_cast<double>(frames.next()) - 0.5, replica.step());
      const Predictor::Shown* shown = predictor->shown();
      for (size_t layer = 0; shown != nullptr && layer < shown->entity.layers.size(); ++layer)
        LayerAt(shown->entity, layer, shown->step);
    }
  }
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
