#include "server/actions/built_ins.h"
#include "shared/collision/probes.h"

namespace statecraft {
namespace {

// Hits land after the machines have run, so they learn of them in the next step.
bool LastStep(const Entity& self, uint32_t step) {
  return step != 0 && step + 1 == self.stage->step();
}

Vec2 ToTarget(Entity& self) {
  const Entity* target = self.room().Find(self.target);
  return target != nullptr ? target->body.feet - self.body.feet : Vec2{};
}

float RisingSpeed(const Entity& self) {
  return self.kind->mover.top_down ? self.body.vz : self.body.velocity.y;
}

std::optional<double> ArgumentOf(Entity& self, int name) {
  return self.room().ArgumentOf(self, self.room().game().command_names[name]);
}

void AddInputSenses(Registry& registry) {
  registry.AddCondition("moving", [](Entity& self) {
    return self.input.stick.x != 0 || (self.input.stick.y != 0 && self.roams());
  });
  registry.AddSense("stick", [](Entity& self) {
    return self.roams() ? Length(self.input.stick) : std::abs(self.input.stick.x);
  });
  registry.AddSense("stick_x", [](Entity& self) { return self.input.stick.x; });
  registry.AddSense("stick_y", [](Entity& self) { return self.input.stick.y; });
  registry.AddCondition(
      "held", [](Entity& self, int button) { return self.input.held >> button & 1; }, "button");
  registry.AddCondition(
      "pressed", [](Entity& self, int button) { return self.input.pressed >> button & 1; },
      "button",
      [](Agent& agent, int button) {
        static_cast<Entity&>(agent).input.pressed &= ~(1U << button);
      });
  registry.AddCondition(
      "released", [](Entity& self, int button) { return self.input.released >> button & 1; },
      "button");
  registry.AddCondition(
      "command", [](Entity& self, int name) { return ArgumentOf(self, name).has_value(); },
      "command");
  registry.AddSense(
      "argument", [](Entity& self, int name) { return ArgumentOf(self, name).value_or(0); },
      "command");
  registry.AddCondition("away", [](Entity& self) {
    return self.player != kNoPlayer && self.room().player(self.player).away;
  });
  registry.AddCondition("clicked", [](Entity& self) { return self.input.clicked; });
  registry.AddCondition("aiming", [](Entity& self) { return self.input.aim != Vec2{}; });
}

void AddBodySenses(Registry& registry) {
  registry.AddCondition("grounded", [](Entity& self) { return self.body.grounded; });
  registry.AddCondition("can_jump", [](Entity& self) { return self.CanJump(); });
  registry.AddCondition("rising", [](Entity& self) { return RisingSpeed(self) > 0; });
  registry.AddCondition("bumped", [](Entity& self) { return self.body.bumped; });
  registry.AddCondition("wall_ahead", [](Entity& self) {
    return WallAhead(self.body, self.kind->mover, self.room().obstacles().Around(self),
                     self.heading);
  });
  registry.AddCondition("ledge_ahead", [](Entity& self) {
    return !self.roams() &&
           LedgeAhead(self.body, self.room().obstacles().Around(self), self.heading.x);
  });
  registry.AddCondition("arrived", [](Entity& self) {
    return LastStep(self, self.arrived_step) && !self.input.clicked;
  });
  registry.AddCondition("on_ladder",
                        [](Entity& self) { return OnLadder(self.body, self.room().level()); });
  registry.AddCondition("over_ladder",
                        [](Entity& self) { return OverLadder(self.body, self.room().level()); });
  registry.AddCondition("on_one_way", [](Entity& self) {
    Mover trial = self.body;
    return !self.roams() && DropThrough(trial, self.room().obstacles().Around(self));
  });
  registry.AddSense("x", [](Entity& self) { return self.body.feet.x; });
  registry.AddSense("y", [](Entity& self) { return self.body.feet.y; });
  registry.AddSense("z", [](Entity& self) { return self.height(); });
  registry.AddSense("vx", [](Entity& self) { return self.body.velocity.x; });
  registry.AddSense("vy", [](Entity& self) { return self.body.velocity.y; });
  registry.AddSense("ground_speed", [](Entity& self) {
    return self.roams() ? Length(self.body.velocity) : std::abs(self.body.velocity.x);
  });
  registry.AddSense("home_distance",
                    [](Entity& self) { return Length(self.home - self.body.feet); });
}

void AddCombatSenses(Registry& registry) {
  registry.AddSense("hp", [](Entity& self) { return self.hp; });
  registry.AddSense("max_hp", [](Entity& self) { return self.kind->max_hp; });
  registry.AddCondition("was_hit", [](Entity& self) { return LastStep(self, self.hurt_step); });
  registry.AddSense("damage_taken", [](Entity& self) {
    return LastStep(self, self.hurt_step) ? self.damage_taken : 0;
  });
  registry.AddCondition("hit_landed",
                        [](Entity& self) { return LastStep(self, self.landed_hit_step); });
  registry.AddCondition("invulnerable",
                        [](Entity& self) { return self.stage->step() < self.invulnerable_until; });
  registry.AddSense("score", [](Entity& self) { return self.score; });
  registry.AddSense(
      "team_score",
      [](Entity& self, int team) {
        double sum = 0;
        for (const uint32_t slot : self.room().present()) {
          const Entity& other = self.room().entities()[slot];
          if (other.team == team) sum += other.score;
        }
        return sum;
      },
      "team");
  registry.AddCondition(
      "on_team", [](Entity& self, int team) { return self.team == team; }, "team");
}

void AddSensesOfOthers(Registry& registry) {
  registry.AddCondition(
      "within", [](Entity& self, int circle) { return self.circles >> circle & 1; }, "circle");
  registry.AddCondition("has_target", [](Entity& self) { return self.target.id != 0; });
  registry.AddSense("target_distance", [](Entity& self) { return self.target_distance; });
  registry.AddSense("target_dx", [](Entity& self) { return ToTarget(self).x; });
  registry.AddSense("target_dy", [](Entity& self) { return ToTarget(self).y; });
  registry.AddSense("target_hp", [](Entity& self) {
    const Entity* target = self.room().Find(self.target);
    return target != nullptr ? target->hp : 0;
  });
  registry.AddCondition("has_owner", [](Entity& self) {
    const Entity* owner = self.room().Find(self.owner);
    return owner != nullptr && !owner->dead();
  });
  registry.AddCondition(
      "touching",
      [](Entity& self, int group) {
        bool any = false;
        Recipients::ForEachTouching(self, self.room().game().Group(group),
                                    [&](Entity& /*other*/) { any = true; });
        return any;
      },
      "group");
  registry.AddCondition(
      "on_map",
      [](Entity& self, int map) { return &self.room().map() == &self.room().game().maps[map]; },
      "map");
}

}  // namespace

void AddSenses(Registry& registry) {
  AddInputSenses(registry);
  AddBodySenses(registry);
  AddCombatSenses(registry);
  AddSensesOfOthers(registry);
}

}  // namespace statecraft
