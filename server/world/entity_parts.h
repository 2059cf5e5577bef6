// The parts of an Entity, grouped by how long they last. A new field goes in the part with its
// lifetime, and spawning, respawning and reloading then deal with it.
#pragma once

#include <optional>
#include <vector>

#include "server/game/game.h"
#include "server/paths/path.h"

namespace statecraft {

/// Names an entity that may since have gone. Room::Find gives it back.
struct EntityRef {
  uint32_t slot = 0;
  /// 0 for nobody.
  uint32_t id = 0;

  bool operator==(const EntityRef&) const = default;
};

using PlayerId = uint32_t;
inline constexpr PlayerId kNoPlayer = UINT32_MAX;

/// A target that a swing has hit, and will not hit again.
struct Struck {
  const void* strike = nullptr;
  /// The step at which the swing began.
  uint32_t swing = 0;
  EntityRef target;
  /// When a repeating strike can hit it again.
  uint32_t again_step = 0;
};

/// A body's claim to go first, among allies that are finding their way too.
struct RightOfWay {
  /// The step in which it holds.
  uint32_t step = 0;
  /// Whoever has less far to go goes first.
  float remaining = 0;
  /// Whether it keeps clear of those with the same target, even if they are not solid.
  bool spreads = false;
};

/// Somebody with a seat in a room. A player outlives any one character, and knows of no connection.
struct Player : PlayerInput {
  bool seated = false;
  /// Its client has fallen silent.
  bool away = false;
  EntityRef character;
  /// How many steps in the past this player sees others, within the game's limit.
  uint32_t view_gap = 0;
};

/// What `target_distance` is when there is no target.
inline constexpr float kNoTargetDistance = 1e9;

/// What it is, as the game's files say. A reload works it out again.
struct Makeup {
  const Kind* kind = nullptr;
  uint8_t team = 0;
  /// False once it has been removed. Its slot then rests for kHistorySteps.
  bool present = false;
  /// The last step at which it appeared or was teleported.
  uint32_t placed_step = 0;
};

/// Who it is. A reload keeps it.
struct Identity {
  uint32_t slot = 0;
  PlayerId player = kNoPlayer;
  /// Who made it.
  EntityRef owner;
  bool made_by_action = false;
};

/// What it has sensed in this step. A respawn and a reload forget it.
struct Perception {
  /// Bit i: somebody is inside the kind's circle i.
  uint8_t circles = 0;
  /// The nearest one in its circles.
  EntityRef target;
  float target_distance = kNoTargetDistance;
};

/// A respawn renews it, and a reload keeps it.
struct Health {
  int32_t hp = 0;
  /// The last step at which it was hit, or 0; what that cost it, and who did it.
  uint32_t hurt_step = 0;
  int32_t damage_taken = 0;
  EntityRef attacker;
  /// The fraction of a point that healing and damage have left over.
  double spare_hp = 0;
};

/// What has befallen it. A respawn and a reload keep it.
struct Experience {
  int32_t score = 0;
  uint32_t invulnerable_until = 0;
  /// The last step at which one of its hits landed, or 0.
  uint32_t landed_hit_step = 0;
  /// The last step at which a teleport brought it, or would have taken it straight back.
  uint32_t portal_step = 0;
  /// The fraction of a point that scoring has left over.
  double spare_score = 0;
  /// Where it respawns.
  Vec2 home;
  /// Where whoever last signalled it was standing.
  std::optional<Vec2> call;
};

/// What points into one version of the game, or one scene. A reload makes it anew.
struct SceneState {
  /// Of one that the map made.
  const Spawn* origin = nullptr;
  const Waypoints* waypoints = nullptr;
  std::optional<Vec2> destination;
  /// The last step at which it reached where it was going, or 0.
  uint32_t arrived_step = 0;
  Path path;
  RightOfWay right_of_way;
  /// What it stands on, and how far it went in the last step. Kept only near obstacles.
  EntityRef carrier;
  Vec2 travel;
  /// Of a fixed solid: the piece that it has in the walls.
  std::optional<Box> wall;
  /// In the order of strikes, and then of the targets' ids.
  std::vector<Struck> struck;
  /// The kind that it is about to become.
  const Kind* next_kind = nullptr;
  bool leaving = false;
  /// Its text and tables, by Parameter::content, as far as they have been written.
  std::vector<Value> contents;
};

}  // namespace statecraft
