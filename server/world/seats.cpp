#include "server/world/seats.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "shared/base/text.h"

namespace statecraft {

namespace {

// A command that picks from a dialogue or an inventory can name only what is there.
bool IsOnOffer(const Entity& character, const CommandType& type, const std::string& text) {
  const std::string command = Fold(type.name);
  bool picks = false;
  for (const Parameter& parameter : character.behaviour->parameters) {
    if (parameter.command != command) continue;
    picks = true;
    if (std::ranges::contains(OffersOf(parameter.show, character.Read(parameter)), text,
                              &Offer::id))
      return true;
  }
  return !picks;
}

}  // namespace

PlayerId Seats::Add(std::string name) {
  const auto id =
      static_cast<PlayerId>(std::ranges::find(players_, false, &Player::seated) - players_.begin());
  if (id == players_.size()) {
    players_.emplace_back();
    records_.emplace_back();
  }
  players_[id].seated = true;
  records_[id].name = std::move(name);
  population_.AddCharacter(id);
  return id;
}

void Seats::Remove(PlayerId id) {
  assert(players_[id].seated);
  population_.RemoveCharacter(id, players_[id].character);
  commands_waiting_ -= records_[id].commands.size();
  players_[id] = {};
  records_[id] = {};
}

void Seats::SetSaved(PlayerId id, const NamedValues& values) {
  records_[id].kept_values.Restore(values, population_.Find(players_[id].character));
}

void Seats::NoteSavedValues() {
  for (auto [player, record] : std::views::zip(players_, records_)) {
    if (const Entity* character = population_.Find(player.character))
      record.kept_values.NoteChanges(*character);
  }
}

NamedValues Seats::Unsaved(PlayerId id, const NamedValues& stored) {
  return records_[id].kept_values.Unsaved(population_.Find(players_[id].character), stored);
}

void Seats::AddCommand(PlayerId id, CommandText command) {
  records_[id].commands.Push(std::move(command));
  ++commands_waiting_;
}

void Seats::ApplyInputs(const InputRules& rules) {
  for (Player& player : players_) {
    Entity* character = population_.Find(player.character);
    if (character == nullptr) continue;
    if (character->dead()) {
      player.TakeFrame();
      character->input = {};
    } else {
      ApplyInput(player, *character, rules);
    }
  }
}

void Seats::TakeWaitingCommands(const Game& game, ScriptHost* scripts) {
  commands_.clear();
  command_results_.clear();
  for (PlayerId id = 0; id < players_.size(); ++id) {
    Ring<CommandText>& waiting = records_[id].commands;
    Entity* character = waiting.empty() ? nullptr : population_.Find(players_[id].character);
    if (character == nullptr || character->next_kind != nullptr) continue;
    const std::expected<Command, std::string> command =
        ParseCommand(game.commands, waiting.front());
    CommandResult& result =
        command_results_.emplace_back(CommandResult{id, std::move(waiting.front().name)});
    waiting.Pop();
    --commands_waiting_;
    if (command) {
      const CommandType& type = game.commands[command->type];
      if (type.when && (*type.when)(*character) == 0) result.refusal = type.refusal;
      if (result.refusal.empty() && type.takes == CommandType::Takes::kText &&
          !IsOnOffer(*character, type, command->text))
        result.refusal = "that is not on offer";
      if (result.refusal.empty() && scripts != nullptr)
        result.refusal = scripts->OnCommand(*character, *command);
      if (result.refusal.empty()) commands_.emplace_back(character->id, *command);
    } else {
      result.refusal = command.error();
    }
  }
}

std::optional<double> Seats::ArgumentOf(const Entity& entity, const CommandName& name) const {
  for (const auto& [sender, command] : commands_) {
    if ((sender == entity.id || entity.kind->is_room) && command.type == name.command &&
        (!name.choice || static_cast<double>(*name.choice) == command.argument)) {
      return command.argument;
    }
  }
  return std::nullopt;
}

Spawn Seats::StartFor(PlayerId id, const Game& game, const Map& map,
                      std::span<const Vec2> entrance) const {
  std::optional<uint8_t> team = records_[id].team;
  if (!team && !game.player_teams.empty()) {
    team = *std::ranges::min_element(game.player_teams, {}, [&](uint8_t candidate) {
      return std::ranges::count_if(players_, [&](const Player& other) {
        return other.character.id != 0 && population_.At(other.character.slot).team == candidate;
      });
    });
  }
  const std::vector<Spawn>& starts = map.starts;
  size_t tried = 0;
  const auto next = [&]() -> const Spawn& { return starts[(id + tried) % starts.size()]; };
  while (team && tried < starts.size() && next().team.value_or(*team) != *team) ++tried;
  Spawn start = next();
  if (team) start.team = team;
  if (!entrance.empty()) start.feet = entrance[id % entrance.size()];
  if (const Kind* kind = records_[id].kind; kind != nullptr && kind != start.kind) {
    start.kind = kind;
    start.overrides.clear();
  }
  return start;
}

void Seats::ReplaceCharacters() {
  for (PlayerId id = 0; id < players_.size(); ++id) {
    if (!players_[id].seated || population_.Find(players_[id].character) != nullptr) continue;
    players_[id].character = {};
    population_.AddCharacter(id);
  }
}

void Seats::LeaveMap(bool keep) {
  for (auto [player, record] : std::views::zip(players_, records_)) {
    if (const Entity* character = population_.Find(std::exchange(player.character, {}))) {
      record.kept_values.TakeFrom(*character);
      record.kind = character->next_kind != nullptr ? character->next_kind : character->kind;
      record.team = character->team;
    }
    if (keep) continue;
    record.kept_values.StartAnew();
    record.kind = nullptr;
    record.team.reset();
  }
}

void Seats::Translate(std::span<const Kind* const> kinds,
                      std::span<const std::optional<uint8_t>> teams) {
  commands_.clear();
  for (PlayerRecord& record : records_) {
    if (record.kind != nullptr) record.kind = kinds[record.kind->index];
    if (record.team) record.team = teams[*record.team];
  }
}

}  // namespace statecraft
