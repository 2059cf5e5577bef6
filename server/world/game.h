#pragma once

// A game, checked and compiled. It is read-only, and shared by every room on every thread.

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/behaviour/behaviour.h"
#include "server/physics/mover.h"
#include "server/physics/nav_grid.h"

namespace statecraft {

inline constexpr size_t kMostTeams = 16;
inline constexpr size_t kMostCircles = 8;
inline constexpr uint32_t kLongestRewindSteps = 15;

/// Whom a sense or an action is about. The first four are one entity each; the rest are groups,
/// which never include the dead or the entity itself.
struct Who {
  enum class Type : uint8_t {
    kSelf,
    kTarget,
    kOwner,
    kAttacker,
    kEnemies,
    kAllies,
    kPlayers,
    kEveryone,
    /// The team or the kind with the number `index`.
    kNamed,
  };

  Type type = Type::kSelf;
  /// Counts the game's teams, and then its kinds.
  uint16_t index = 0;

  bool operator==(const Who&) const = default;
  bool is_group() const { return type >= Type::kEnemies; }

  /// From an index into the names of the sort "who", or of the sort "group".
  static Who FromIndex(size_t who) {
    const auto named = static_cast<size_t>(Type::kNamed);
    return {static_cast<Type>(std::min(who, named)),
            static_cast<uint16_t>(std::max(who, named) - named)};
  }
  static Who FromGroup(size_t group) {
    return FromIndex(group + static_cast<size_t>(Type::kEnemies));
  }
};

/// A range in which an entity notices others, from feet to feet.
struct Circle {
  Expression radius;
  /// Once somebody is inside, the circle is this much wider.
  float margin = 0;
  Who who{Who::Type::kEnemies};
  bool needs_sight = false;
  /// Whether the nearest one inside can become the target.
  bool gives_target = true;
  std::string name;
};

struct Kind {
  MoverDefinition mover;
  /// 0 for a kind that cannot be hurt.
  int32_t max_hp = 0;
  uint16_t index = 0;
  std::vector<Circle> circles;
  /// The parameters that clients are told, by Behaviour::parameters index.
  std::vector<uint16_t> shared;
  Behaviour behaviour;

  std::string name;
  Vec2 size;
  /// None to take the team of whoever spawns it.
  std::optional<uint8_t> team;
  uint32_t coyote_steps = 0;
  /// The most that it turns in a step, as a unit vector; none for at once.
  std::optional<Vec2> turn;
  bool needs_paths = false;
  /// For each of the game's parameter names, this kind's parameter of that name or null.
  std::vector<const Parameter*> named;
};

/// What to make, and where.
struct Spawn {
  const Kind* kind = nullptr;
  Vec2 feet;
  Vec2 heading{1, 0};
  /// Zero for the kind's own.
  Vec2 size;
  std::optional<uint8_t> team;
  /// Where a teleport leads.
  std::optional<Vec2> destination;
  std::vector<std::pair<const Parameter*, double>> overrides;
};

struct Map {
  Vec2 size;
  std::unique_ptr<const Level> level;
  std::vector<Spawn> spawns;
  /// Where players begin. Never empty.
  std::vector<Spawn> starts;
  /// The feet of each named object, by the game's names of the sort "place".
  std::vector<Vec2> places;
  /// By kind, for the kinds that need paths.
  std::vector<std::shared_ptr<const NavGrid>> nav_grids;
};

struct Button {
  std::string name;
  /// How long a press waits to be used.
  uint32_t buffer_steps = 0;
};

struct Game {
  std::string name;
  bool top_down = false;
  float gravity = 0;
  float dead_zone = 0;
  uint32_t room_size = 0;
  /// How many entities that actions have made a room can hold.
  uint32_t spawn_limit = 0;
  uint32_t rewind_steps = 0;
  /// How far a client sees, across and up or down. None for the whole room.
  std::optional<Vec2> view;
  std::vector<Button> buttons;
  std::vector<std::string> teams;
  /// The teams that joining players are shared among; empty for their kind's.
  std::vector<uint8_t> player_teams;
  std::deque<Kind> kinds;
  const Kind* player = nullptr;
  /// Rooms begin on the first.
  std::vector<Map> maps;
};

}  // namespace statecraft
