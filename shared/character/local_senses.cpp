#include "shared/character/feeling.h"
#include "shared/character/local_words.h"
#include "shared/collision/probes.h"

namespace statecraft {
namespace {

float RisingSpeed(const Character& self) {
  return self.definition->mover.top_down ? self.body.vz : self.body.velocity.y;
}

void AddInputSenses(CharacterRegistry& registry) {
  registry.AddCondition("moving", [](Character& self) {
    return self.input.stick.x != 0 || (self.input.stick.y != 0 && self.roams());
  });
  registry.AddSense("stick", [](Character& self) {
    return self.roams() ? Length(self.input.stick) : std::abs(self.input.stick.x);
  });
  registry.AddSense("stick_x", [](Character& self) { return self.input.stick.x; });
  registry.AddSense("stick_y", [](Character& self) { return self.input.stick.y; });
  registry.AddCondition(
      "held", [](Character& self, int button) { return self.input.held >> button & 1; }, "button");
  registry
      .AddCondition(
          "pressed", [](Character& self, int button) { return self.input.pressed >> button & 1; },
          "button",
          [](Blackboard& board, int button) {
            static_cast<Character&>(board).input.pressed &= ~(1U << button);
          })
      .Need(Feature::kInput);
  registry.AddCondition(
      "released", [](Character& self, int button) { return self.input.released >> button & 1; },
      "button");
  registry.AddCondition("clicked", [](Character& self) { return self.input.clicked; })
      .Need(Feature::kClicks);
  registry.AddCondition("aiming", [](Character& self) { return self.input.aim != Vec2{}; })
      .Need(Feature::kAim);
}

void AddBodySenses(CharacterRegistry& registry) {
  registry.AddCondition("grounded", [](Character& self) { return self.body.grounded; });
  registry.AddCondition("can_jump", [](Character& self) { return self.CanJump(); });
  registry.AddCondition("rising", [](Character& self) { return RisingSpeed(self) > 0; });
  registry.AddCondition("bumped", [](Character& self) { return self.body.bumped; });
  registry
      .AddCondition("wall_ahead",
                    [](Character& self) {
                      return WallAhead(self.body, self.definition->mover, self.Surroundings(),
                                       self.heading);
                    })
      .Need(Feature::kProbes);
  registry
      .AddCondition("ledge_ahead",
                    [](Character& self) {
                      return !self.roams() &&
                             LedgeAhead(self.body, self.Surroundings(), self.heading.x);
                    })
      .Need(Feature::kProbes);
  registry.AddCondition("on_ladder",
                        [](Character& self) { return OnLadder(self.body, self.level()); });
  registry.AddCondition("over_ladder",
                        [](Character& self) { return OverLadder(self.body, self.level()); });
  registry.AddCondition("on_one_way", [](Character& self) {
    Mover trial = self.body;
    return !self.roams() && DropThrough(trial, self.Surroundings());
  });
  registry.AddSense("x", [](Character& self) { return self.body.feet.x; });
  registry.AddSense("y", [](Character& self) { return self.body.feet.y; });
  registry.AddSense("z", [](Character& self) { return self.height(); });
  registry.AddSense("vx", [](Character& self) { return self.body.velocity.x; });
  registry.AddSense("vy", [](Character& self) { return self.body.velocity.y; });
  registry.AddSense(
      "vz", [](Character& self) { return self.definition->mover.loose() ? 0 : self.body.vz; });
  registry.AddSense("facing_x", [](Character& self) { return self.heading.x; });
  registry.AddSense("facing_y", [](Character& self) { return self.heading.y; });
  registry.AddCondition("cramped", [](Character& self) { return self.cramped; });
  registry.AddCondition("frozen", [](Character& self) { return self.step() < self.thaw_step; });
  registry.AddSense(
      "ray",
      [](Character& self, int probe) {
        return DistanceToWall(self, self.definition->probes[probe]);
      },
      "probe");
  registry.AddCondition(
      "free",
      [](Character& self, int probe) {
        return DistanceToWall(self, self.definition->probes[probe]) == kNoWallDistance;
      },
      "probe");
  registry.AddSense("ground_speed", [](Character& self) {
    return self.roams() ? Length(self.body.velocity) : std::abs(self.body.velocity.x);
  });
}

}  // namespace

void AddLocalSenses(CharacterRegistry& registry) {
  AddInputSenses(registry);
  AddBodySenses(registry);
}

}  // namespace statecraft
