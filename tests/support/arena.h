#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "shared/protocol/controls.h"
#include "tests/support/test_game.h"

namespace statecraft {

/// The name of the innermost state of a layer.
std::string StateName(const Entity& entity, size_t layer = 0);

/// The first entity of a kind that is present. Throws if there is none.
Entity& FirstOf(Simulation& room, std::string_view kind);
const Kind& KindNamed(const Game& game, std::string_view name);

/// A room with one player and no network, which notes what every machine does.
class Arena : private MachineObserver {
 public:
  /// Takes the first step, so that everything is there.
  explicit Arena(std::shared_ptr<const Game> game, uint64_t seed = 1);
  explicit Arena(const TestGame& game, uint64_t seed = 1) : Arena(game.Load(), seed) {}

  Simulation& room() { return room_; }
  Entity& player() { return *room_.Find(room_.player(player_).character); }
  Entity& operator[](std::string_view kind) { return FirstOf(room_, kind); }
  int Count(std::string_view kind) { return room_.CountOf(KindNamed(room_.game(), kind).index); }

  Controls& controls() { return controls_; }
  void Hold(std::string_view button, bool down = true) {
    controls_.SetButton(ButtonIndex(button), down);
  }
  void Tap(std::string_view button) { controls_.Tap(ButtonIndex(button)); }
  /// Takes a step. Returns why it was refused, or nothing.
  std::string Command(const std::string& name, const std::string& argument = "");
  void set_view_gap(uint32_t steps) { view_gap_ = steps; }

  void Step(int steps = 1);
  /// Returns how many steps it took, or -1 if `most` were not enough.
  int StepUntil(const std::function<bool()>& done, int most = 600);
  int StepUntilState(std::string_view kind, std::string_view state, int most = 600);
  /// Takes a step, in which it appears.
  Entity& Spawn(std::string_view kind, Vec2 feet, Vec2 velocity = {});

  /// What the entities of a kind have done since the last call: "+state" for an enter, "-state" for
  /// an exit and "!name" for an event, with spaces between.
  std::string TakeTrace(const std::string& kind);

 private:
  void OnEnter(const Agent& agent, size_t layer, const State& state) override;
  void OnExit(const Agent& agent, size_t layer, const State& state) override;
  void Note(const Agent& agent, const std::string& word);
  void NoteEvents();
  size_t ButtonIndex(std::string_view button) const;

  Simulation room_;
  PlayerId player_;
  Controls controls_;
  uint32_t view_gap_ = 0;
  size_t changes_noted_ = 0;
  std::map<std::string, std::string> traces_;
};

}  // namespace statecraft
