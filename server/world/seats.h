#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/game/commands.h"
#include "server/world/kept_values.h"
#include "server/world/population.h"
#include "server/world/script_host.h"

namespace statecraft {

/// What became of a player's command.
struct CommandResult {
  PlayerId player = kNoPlayer;
  std::string command;
  /// Empty if it was accepted.
  std::string refusal;
};

/// Limits a rate, by the room's own clock.
class StepAllowance {
 public:
  /// Takes one, unless more than `burst` have come faster than one each `steps_each`.
  bool Take(uint32_t now, uint32_t steps_each, uint32_t burst) {
    if (paid_by_ >= now + burst * steps_each) return false;
    paid_by_ = std::max(paid_by_, now) + steps_each;
    return true;
  }

 private:
  uint32_t paid_by_ = 0;
};

/// A room's players: their input, their commands, and what they keep from one character to the
/// next.
class Seats {
 public:
  explicit Seats(Population& population) : population_(population) {}

  /// The player's character appears in the next step. Ids are reused.
  PlayerId Add(std::string name);
  void Remove(PlayerId id);
  void SetAway(PlayerId id, bool away) { players_[id].away = away; }
  void SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap) {
    assert(players_[id].seated);
    players_[id].frame = frame;
    players_[id].view_gap = view_gap;
  }
  /// Gives a player what the store has.
  void SetSaved(PlayerId id, const NamedValues& values);
  /// The player's saved values that differ from those `stored`.
  NamedValues Unsaved(PlayerId id, const NamedValues& stored);
  /// Any text is safe. It gets a CommandResult in the step that takes it.
  void AddCommand(PlayerId id, CommandText command);

  /// By id, with the seats that are empty.
  std::span<const Player> players() const { return players_; }
  const std::string& NameOf(PlayerId id) const { return records_[id].name; }
  /// Of the last step.
  std::span<const CommandResult> command_results() const { return command_results_; }
  std::optional<double> ArgumentOf(const Entity& entity, const CommandName& name) const;

  // The rest are for the simulation.

  void ApplyInputs(const InputRules& rules);
  /// Notes what the step has changed of each player's saved values.
  void NoteSavedValues();
  /// Takes one command from each player that has any.
  void TakeCommands(const Game& game, ScriptHost* scripts) {
    if (commands_waiting_ > 0 || !command_results_.empty()) TakeWaitingCommands(game, scripts);
  }
  /// Where and what a player's next character is. `entrance` may be empty, for the map's starts.
  Spawn StartFor(PlayerId id, const Game& game, const Map& map,
                 std::span<const Vec2> entrance) const;
  KeptValues& KeptBy(PlayerId id) { return records_[id].kept_values; }
  StepAllowance& MessagesTo(PlayerId id) { return records_[id].messages; }
  void SetCharacter(PlayerId id, EntityRef character) { players_[id].character = character; }
  /// Asks for a character for each player who has none.
  void ReplaceCharacters();
  /// Lets go of the characters before a change of map. With `keep`, the next ones take after them.
  void LeaveMap(bool keep);
  /// Goes over to another version of the game, given what the old kinds and teams are in it.
  void Translate(std::span<const Kind* const> kinds, std::span<const std::optional<uint8_t>> teams);

 private:
  /// The rest of a player, which a step seldom reads.
  struct PlayerRecord {
    std::string name;
    KeptValues kept_values;
    /// Of the next character; nothing for the game's choice.
    const Kind* kind = nullptr;
    std::optional<uint8_t> team;
    Ring<CommandText> commands;
    StepAllowance messages;
  };

  void TakeWaitingCommands(const Game& game, ScriptHost* scripts);

  Population& population_;
  std::vector<Player> players_;
  uint32_t commands_waiting_ = 0;
  std::vector<CommandResult> command_results_;
  /// This step's accepted commands, by the sender's entity id.
  std::vector<std::pair<uint32_t, Command>> commands_;
  /// By player.
  std::vector<PlayerRecord> records_;
};

}  // namespace statecraft
