#include <utility>

#include "server/actions/built_ins.h"
#include "server/game/tile_properties.h"

namespace statecraft {
namespace {

// Hits land after the machines have run, so they learn of them in the next step.
bool LastStep(const Entity& self, uint32_t step) { return step != 0 && step + 1 == self.step(); }

Vec2 ToTarget(Entity& self) {
  const Entity* target = WorldOf(self).Find(self.target);
  return target != nullptr ? target->body.feet - self.body.feet : Vec2{};
}

std::optional<double> ArgumentOf(Entity& self, int name) {
  return WorldOf(self).ArgumentOf(self, WorldOf(self).game().command_names[name]);
}

double TileUnderfoot(Entity& self, int property) {
  const Map& map = WorldOf(self).map();
  const Mover& body = self.body;
  if (self.roams() || !body.grounded) return TileValueAt(map, body.feet, property).value_or(0);
  // At an edge or on a slope, it stands on one of its corners.
  const float corner = body.shape.high.x - 2 * kSkin;
  for (const float x : {0.0F, -corner, corner}) {
    const Vec2 point = body.feet + Vec2{x, -0.05F};
    if (const std::optional<double> value = TileValueAt(map, point, property)) return *value;
    if (self.level().Sweep(PointAt(point + Vec2{0, 0.1F}), {0, -0.1F}, 0)) break;
  }
  return 0;
}

void AddPlayerSenses(Registry& registry) {
  registry
      .AddCondition(
          "command", [](Entity& self, int name) { return ArgumentOf(self, name).has_value(); },
          "command")
      .locality = Locality::kMomentary;
  registry
      .AddSense(
          "argument", [](Entity& self, int name) { return ArgumentOf(self, name).value_or(0); },
          "command")
      .locality = Locality::kMomentary;
  registry.AddCondition("away", [](Entity& self) {
    return self.player != kNoPlayer && WorldOf(self).player(self.player).away;
  });
}

void AddPlaceSenses(Registry& registry) {
  registry
      .AddCondition(
          "arrived",
          [](Entity& self) { return LastStep(self, self.arrived_step) && !self.input.clicked; })
      .locality = Locality::kMomentary;
  registry.AddSense(
      "tile", [](Entity& self, int property) { return TileUnderfoot(self, property); },
      "tile property");
  registry.AddSense("home_distance",
                    [](Entity& self) { return Length(self.home - self.body.feet); });
}

void AddCombatSenses(Registry& registry) {
  registry.AddSense("hp", [](Entity& self) { return self.hp; });
  registry.AddSense("max_hp", [](Entity& self) { return self.max_hp(); });
  registry.AddCondition("was_hit", [](Entity& self) { return LastStep(self, self.hurt_step); })
      .locality = Locality::kMomentary;
  registry
      .AddSense("damage_taken",
                [](Entity& self) { return LastStep(self, self.hurt_step) ? self.damage_taken : 0; })
      .locality = Locality::kMomentary;
  registry
      .AddCondition("hit_landed", [](Entity& self) { return LastStep(self, self.landed_hit_step); })
      .locality = Locality::kMomentary;
  registry.AddCondition("invulnerable",
                        [](Entity& self) { return self.step() < self.invulnerable_until; });
  registry.AddSense("score", [](Entity& self) { return self.score; });
  registry.AddSense(
      "team_score",
      [](Entity& self, int team) {
        double sum = 0;
        for (const uint32_t slot : WorldOf(self).present()) {
          const Entity& other = WorldOf(self).entities()[slot];
          if (std::cmp_equal(other.team, team)) sum += other.score;
        }
        return sum;
      },
      "team");
  registry.AddCondition(
      "on_team", [](Entity& self, int team) { return std::cmp_equal(self.team, team); }, "team");
}

void AddSensesOfOthers(Registry& registry) {
  registry.AddCondition(
      "within", [](Entity& self, int circle) { return self.circles >> circle & 1; }, "circle");
  registry.AddCondition("has_target", [](Entity& self) { return self.target.id != 0; })
      .Need(Feature::kTarget);
  registry.AddSense("target_distance", [](Entity& self) { return self.target_distance; })
      .Need(Feature::kTarget);
  registry.AddSense("target_dx", [](Entity& self) { return ToTarget(self).x; })
      .Need(Feature::kTarget);
  registry.AddSense("target_dy", [](Entity& self) { return ToTarget(self).y; })
      .Need(Feature::kTarget);
  registry
      .AddSense("target_hp",
                [](Entity& self) {
                  const Entity* target = WorldOf(self).Find(self.target);
                  return target != nullptr ? target->hp : 0;
                })
      .Need(Feature::kTarget);
  registry.AddCondition("has_owner", [](Entity& self) {
    const Entity* owner = WorldOf(self).Find(self.owner);
    return owner != nullptr && !owner->dead();
  });
  registry.AddCondition(
      "touching",
      [](Entity& self, int group) {
        bool any = false;
        Recipients::ForEachTouching(self, WorldOf(self).game().Group(group),
                                    [&](Entity& /*other*/) { any = true; });
        return any;
      },
      "group");
  registry.AddCondition(
      "on_map",
      [](Entity& self, int map) { return &WorldOf(self).map() == &WorldOf(self).game().maps[map]; },
      "map");
}

}  // namespace

void AddSenses(Registry& registry) {
  AddPlayerSenses(registry);
  AddPlaceSenses(registry);
  AddCombatSenses(registry);
  AddSensesOfOthers(registry);
}

}  // namespace statecraft
