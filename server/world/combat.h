#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "server/world/neighbours.h"
#include "server/world/script_host.h"

namespace statecraft {

/// The fixed part of a `hit` action.
struct Strike {
  Who who{Who::Type::kEnemies};
  /// From the attacker, with x pointing the way that it faces.
  Vec2 offset;
  /// A box. With neither this nor a reach, the attacker's own body hits.
  std::optional<Vec2> size;
  /// The cosine of half the angle that a reach covers.
  float arc_cosine = 0;
  /// Seen from above, it misses a target that is at least this far off the ground.
  float height = kFullHeight;
  /// Away from the attacker, and upward, in m/s.
  Vec2 knockback;
  uint32_t invulnerable_steps = 0;
  /// How soon one swing can hit a target again; 0 for never.
  uint32_t every_steps = 0;
  /// The most that one swing hits, nearest first; 0 for any number.
  uint32_t most_targets = 0;
  /// How long a hit that lands holds the attacker and the target still.
  uint32_t freeze_steps = 0;
  bool through_walls = false;
  /// In place of Hit::damage, if it asks about the target.
  std::optional<Expression> damage_for_each;
};

/// A strike in one step.
struct Hit {
  const Strike* strike = nullptr;
  EntityRef attacker;
  /// The step at which the swing began.
  uint32_t swing = 0;
  double damage = 0;
  std::optional<float> reach;
  /// A line from the attacker's centre. Once it is resolved, it ends at the first wall.
  std::optional<Vec2> ray;
  /// A box from the sheet, about the attacker's feet.
  std::optional<Box> slice;
  /// Where the attacker's feet were before it moved in this step.
  Vec2 from;
  /// How many steps in the past the attacker's player sees others.
  uint32_t view_gap = 0;

  /// What it covers, about the attacker's feet. For a reach, that is the box round the circle,
  /// and for a ray its start.
  Box AreaFor(const Entity& self) const;
};

/// Collects the hits of a step and resolves them together, after everything has moved, so that two
/// who strike each other in the same step both land their blows.
class Combat {
 public:
  void Queue(const Hit& hit) { hits_.push_back(hit); }

  /// Keeps where everyone is, for players whose screens show others in the past. It costs nothing
  /// until one reports such a gap.
  void Remember(const Population& population, uint32_t now);
  void NoteGap(uint32_t steps) { remembering_ = remembering_ || steps > 0; }

  /// Whether any are queued. `scripts` may queue more during Resolve, which can then be called
  /// again.
  bool pending() const { return !hits_.empty(); }
  void Resolve(Population& population, Neighbours& neighbours, ScriptHost* scripts, uint32_t now);
  /// The hits of the last kStepsPerSnapshot steps, whether or not they landed.
  const std::array<std::vector<Hit>, kStepsPerSnapshot>& recent() const { return recent_; }

 private:
  struct Pose {
    Vec2 feet;
    float z = 0;
  };

  struct Moment {
    std::vector<Pose> poses;
    /// The furthest that anyone went along an axis in that step.
    float travel = 0;
  };

  void FindTouched(const Hit& hit, Entity& attacker, Population& population,
                   Neighbours& neighbours);
  void StrikeTouched(const Hit& hit, Entity& attacker, Population& population, ScriptHost* scripts);
  Pose PoseOf(const Entity& entity, uint32_t step, uint32_t now) const;

  std::vector<Hit> hits_;
  std::array<std::vector<Hit>, kStepsPerSnapshot> recent_;
  std::vector<std::pair<float, uint32_t>> touched_;
  bool remembering_ = false;
  uint32_t resolved_step_ = 0;
  /// The first step that was remembered, or 0.
  uint32_t first_step_ = 0;
  std::array<Moment, kLongestRewindSteps + 1> past_;
};

}  // namespace statecraft
