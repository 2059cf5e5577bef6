#pragma once

#include <optional>
#include <vector>

#include "shared/collision/mover.h"
#include "shared/collision/walls.h"
#include "shared/machine/agent.h"

namespace statecraft {

/// A box or a line by which a character feels for walls. It turns with the character.
struct Probe {
  /// From the centre of the body.
  Vec2 offset;
  /// With neither of these, it is the body's own box.
  std::optional<Vec2> size;
  std::optional<Vec2> ray;
  std::string name;
};

/// What all characters of a kind share.
struct CharacterDefinition {
  MoverDefinition mover;
  /// How long after walking off the ground it can still jump.
  uint32_t coyote_steps = 0;
  /// The most that it turns in a step, as a unit vector; none for at once.
  std::optional<Vec2> turn;
  std::vector<Probe> probes;
  /// Whether its states change its size, or whether it is solid.
  bool reshapes = false;
};

/// What a character's states ask of its body in one step.
struct BodyChange {
  std::optional<Vec2> size;
  std::optional<float> gravity;
  std::optional<float> max_fall_speed;
  bool passable = false;
};

/// How a character's body differs from what it was made with.
struct BodyState {
  Vec2 usual_size;
  BodyChange asked;
  /// The first step in which it moves again, or 0.
  uint32_t thaw_step = 0;
  /// It is waiting for room to grow.
  bool cramped = false;
  /// It is of a solid kind, but nothing runs into it.
  bool passable = false;
};

/// What a character's player is asking for in this step. It is neutral for monsters and the dead.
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

/// What a character remembers of how it has been controlled.
struct ControlHistory {
  /// The last step at which each of these happened, or 0.
  uint32_t driven_step = 0;
  uint32_t grounded_step = 0;
  uint32_t launched_step = 0;
  /// Whether that launch was its own jump.
  bool jumped = false;
  /// The last place that its player clicked.
  std::optional<Vec2> click;
};

/// A body, with the machines and the input that drive it. It needs nothing but a level, so a client
/// can run it too. Its context is a CharacterContext.
struct Character : Agent, ControlHistory, BodyState {
  Mover body;
  const CharacterDefinition* definition = nullptr;
  /// A unit vector; left or right in a side view. `facing` is the nearest of the eight.
  Vec2 heading{1, 0};
  uint8_t facing = kFacingRight;
  /// Whether anything solid is near it, apart from the level.
  bool near_obstacles = false;
  Intent input;

  /// Whether it steers in two dimensions, and not only left and right.
  bool roams() const {
    return definition->mover.top_down || definition->mover.type != MoverDefinition::Type::kWalking;
  }
  bool CanJump() const;
  /// Above the ground, seen from above.
  float height() const { return definition->mover.loose() ? 0 : body.z; }
  const Walls& walls() const;
  const Level& level() const { return walls().level(); }
  /// What is solid around it. It lasts until any character next asks.
  Terrain Surroundings() const;

  /// Sets its velocity; only across, unless it roams.
  void Drive(Vec2 velocity) {
    body.velocity = {velocity.x, roams() ? velocity.y : body.velocity.y};
    driven_step = step();
  }
  /// Faces a direction at once. Zero, or straight up in a side view, changes nothing.
  void Face(Vec2 direction) {
    if (definition->mover.top_down) return FaceFromAbove(direction);
    if (direction.x == 0) return;
    heading = {direction.x > 0 ? 1.0F : -1.0F, 0};
    facing = direction.x > 0 ? kFacingRight : kFacingLeft;
  }
  /// The same, at the kind's rate of turn.
  void Turn(Vec2 direction) {
    if (definition->mover.top_down && definition->turn) return TurnFromAbove(direction);
    Face(direction);
  }
  /// Throws it upward.
  void Launch(float speed);

  /// Holds its body and its clips still for this step and those that make up `steps`.
  void Freeze(uint32_t steps) { thaw_step = std::max(thaw_step, step() + steps); }

 private:
  void FaceFromAbove(Vec2 direction);
  void TurnFromAbove(Vec2 direction);
};

/// A way that an action can point, as the key `toward` names it.
enum class Bearing : uint8_t {
  kFacing,
  kBack,
  kStick,
  kAim,
  kTarget,
  kAway,
  kAttacker,
  kHome,
  kClick
};

/// What the characters of one room share: the walls, and whatever is known of the others in it.
class CharacterContext : public AgentContext {
 public:
  using AgentContext::AgentContext;

  const Walls& walls() const { return *walls_; }
  const Level& level() const { return walls_->level(); }
  /// For a character that is near obstacles.
  virtual Terrain GatherTerrain(const Character& character) = 0;
  /// All that is solid for it in `area`, but for other characters.
  virtual Terrain GatherProps(const Character& character, const Box& area) = 0;

  /// From a character to its target, its attacker or its home; zero if it has none.
  virtual Vec2 OffsetTo(const Character& character, Bearing bearing) = 0;

 protected:
  void set_walls(const Walls& walls) { walls_ = &walls; }

 private:
  const Walls* walls_ = nullptr;
};

inline CharacterContext& ContextOf(const Character& character) {
  return static_cast<CharacterContext&>(character.context());
}
inline const Walls& Character::walls() const { return ContextOf(*this).walls(); }
inline Terrain Character::Surroundings() const {
  return near_obstacles ? ContextOf(*this).GatherTerrain(*this) : level();
}

/// The `size` of an upright box, for one that faces `heading`.
inline Vec2 TurnedSize(Vec2 size, Vec2 heading) {
  return std::abs(heading.y) > std::abs(heading.x) + 0.01F ? Vec2{size.y, size.x} : size;
}

/// An `offset`, for one that faces `heading`: mirrored in a side view, and turned from above.
inline Vec2 Turned(Vec2 offset, Vec2 heading, bool top_down) {
  return top_down ? Rotate(offset, heading)
                  : Vec2{offset.x * std::copysign(1.0F, heading.x), offset.y};
}

}  // namespace statecraft
