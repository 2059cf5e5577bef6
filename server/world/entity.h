#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/game/game.h"
#include "shared/machine/agent.h"

namespace statecraft {

class Simulation;

/// Names an entity that may since have gone. Simulation::Find gives it back.
struct EntityRef {
  uint32_t slot = 0;
  /// 0 for nobody.
  uint32_t id = 0;

  bool operator==(const EntityRef&) const = default;
};

using PlayerId = uint32_t;
inline constexpr PlayerId kNoPlayer = UINT32_MAX;

/// What an entity's player is asking for in this step. It is neutral for monsters and the dead.
struct Intent {
  /// At most 1 long, and zero inside the dead zone.
  Vec2 stick;
  uint16_t held = 0;
  /// Includes presses that are waiting in a buffer.
  uint16_t pressed = 0;
  uint16_t released = 0;
  bool clicked = false;
  /// A unit vector, or zero.
  Vec2 aim;
};

/// A target that a swing has hit, and will not hit again.
struct Struck {
  const void* strike = nullptr;
  /// The step at which the swing began.
  uint32_t swing = 0;
  uint32_t target = 0;
  /// When a repeating strike can hit it again.
  uint32_t again_step = 0;
};

/// A way to somewhere, for the centre of a body.
struct Path {
  enum class Progress : uint8_t { kNone, kSearching, kReady };

  Progress progress = Progress::kNone;
  Vec2 goal;
  uint32_t asked_step = 0;
  uint32_t used_step = 0;
  /// The next one is last.
  std::vector<Vec2> corners;
};

/// A character, projectile, pickup or area. What every step reads comes first.
struct Entity : Agent {
  Mover body;
  const Kind* kind = nullptr;
  /// A unit vector; left or right in a side view. `facing` is the nearest of the eight.
  Vec2 heading{1, 0};
  uint8_t facing = kFacingRight;
  uint8_t team = 0;
  /// Bit i: somebody is inside the kind's circle i.
  uint8_t circles = 0;
  /// False once it has been removed. Its slot then rests for kHistorySteps.
  bool present = false;
  bool near_obstacles = false;
  int32_t hp = 0;
  int32_t score = 0;
  uint32_t slot = 0;
  PlayerId player = kNoPlayer;
  /// The nearest one in its circles.
  EntityRef target;
  float target_distance = 0;

  /// The last step at which each of these happened, or 0.
  uint32_t placed_step = 0;
  uint32_t driven_step = 0;
  uint32_t grounded_step = 0;
  uint32_t launched_step = 0;
  uint32_t hurt_step = 0;
  uint32_t landed_hit_step = 0;
  uint32_t arrived_step = 0;
  Intent input;

  uint32_t invulnerable_until = 0;
  int32_t damage_taken = 0;
  /// The fractions of a point that healing, damage and scoring have left over.
  double spare_hp = 0;
  double spare_score = 0;
  /// What it stands on, and how far it went in the last step. Kept only near obstacles.
  EntityRef carrier;
  Vec2 travel;
  /// The last step at which a teleport brought it, or would have taken it straight back.
  uint32_t portal_step = 0;
  const Track* track = nullptr;
  /// Of one that the map made.
  const Spawn* origin = nullptr;
  /// The kind that it is about to become.
  const Kind* next_kind = nullptr;
  /// Where whoever last signalled it was standing.
  std::optional<Vec2> call;
  /// Who made it, and who last hurt it.
  EntityRef owner;
  EntityRef attacker;
  /// Where it respawns.
  Vec2 home;
  std::optional<Vec2> destination;
  /// The last place that its player clicked.
  std::optional<Vec2> click;
  bool made_by_action = false;
  bool leaving = false;
  std::vector<Struck> struck;
  Path path;

  Simulation& room() const;
  EntityRef ref() const { return {slot, id}; }
  /// Whom its hits and offspring belong to: a projectile's owner, and otherwise itself.
  EntityRef principal() const { return kind->max_hp == 0 && owner.id != 0 ? owner : ref(); }
  bool dead() const { return kind->max_hp > 0 && hp <= 0; }
  /// Whether it steers in two dimensions, and not only left and right.
  bool roams() const {
    return kind->mover.top_down || kind->mover.type != MoverDefinition::Type::kWalking;
  }
  bool CanJump() const;
  /// Above the ground, seen from above.
  float height() const { return kind->mover.loose() ? 0 : body.z; }
  /// Changes hp, within its range, and returns by how much. Fractions add up over calls.
  int32_t AddHp(double amount);
  void AddScore(double amount);

  /// Sets its velocity; only across, unless it roams.
  void Drive(Vec2 velocity) {
    body.velocity = {velocity.x, roams() ? velocity.y : body.velocity.y};
    driven_step = stage->step();
  }
  /// Faces a direction at once. Zero, or straight up in a side view, changes nothing.
  void Face(Vec2 direction) {
    if (kind->mover.top_down) return FaceFromAbove(direction);
    if (direction.x == 0) return;
    heading = {direction.x > 0 ? 1.0F : -1.0F, 0};
    facing = direction.x > 0 ? kFacingRight : kFacingLeft;
  }
  /// The same, at the kind's rate of turn.
  void Turn(Vec2 direction) {
    if (kind->mover.top_down && kind->turn) return TurnFromAbove(direction);
    Face(direction);
  }
  /// Throws it upward.
  void Launch(float speed);

  /// A parameter by name, for C++. Get gives 0 and Set does nothing if the kind has none.
  double Get(std::string_view parameter) const;
  void Set(std::string_view parameter, double value);

 private:
  void FaceFromAbove(Vec2 direction);
  void TurnFromAbove(Vec2 direction);
};

/// Whether an entity belongs to a group, even if it is dead or is the one that asks. The asker is
/// on `team`.
inline bool IsMember(Who group, uint8_t team, const Entity& entity) {
  using enum Who::Type;
  if (group.type >= kKind) return entity.kind->Is(group);
  if (group.type == kPlayers) return entity.player != kNoPlayer;
  if (entity.kind->max_hp == 0 && entity.player == kNoPlayer) return false;
  if (group.type == kTeam) return entity.team == group.index;
  return group.type == kEveryone || (entity.team == team) == (group.type == kAllies);
}

}  // namespace statecraft
