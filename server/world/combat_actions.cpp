// Actions that change health.

#include <memory>
#include <numbers>

#include "server/world/built_ins.h"
#include "server/world/circles.h"

namespace statecraft {
namespace {

Strike ReadStrike(Arguments& args) {
  Strike strike{.who = ReadWho(args, Who::Type::kEnemies),
                .offset = args["offset"].Pair({}, {-1000, 1000})};
  if (args["size"]) strike.size = args["size"].Pair({1, 1}, {0.01, 1000});
  if (args["size"] && args["reach"]) args["size"].Error("give 'size' or 'reach', not both");
  if (args["arc"] && !args["reach"]) args["arc"].Error("'arc' needs 'reach'");
  strike.arc_cosine =
      static_cast<float>(std::cos(args["arc"].Number(180, {0, 360}) * std::numbers::pi / 360));
  if (args["height"]) strike.height = static_cast<float>(args["height"].Number(1, {0.01, 1000}));
  const Field knockback = args["knockback"];
  constexpr Range kSpeeds{-kTopSpeed, kTopSpeed};
  strike.knockback = knockback.Is(Node::Type::kList)
                         ? knockback.Pair({}, kSpeeds)
                         : Vec2{static_cast<float>(knockback.Number(0, kSpeeds)), 0};
  strike.invulnerable_steps = ToSteps(args["invulnerable"].Seconds(0));
  if (args["every"]) strike.every_steps = std::max(1U, ToSteps(args["every"].Seconds(0)));
  return strike;
}

auto HitAction(Arguments& args) {
  return [strike = std::make_shared<const Strike>(ReadStrike(args)), damage = args.Number("damage"),
          reach = args.OptionalNumber("reach"), began = args.Began()](Entity& self) {
    Hit hit{.strike = strike.get(),
            .attacker = self.ref(),
            .swing = static_cast<uint32_t>(self.values[began]),
            .damage = static_cast<int32_t>(std::clamp(std::round(damage(self)), 0.0, 1e9))};
    if (reach) hit.reach = reach->Within(self, 0, 1e5);
    self.room().combat().Queue(hit);
  };
}

auto HealAction(Arguments& args) {
  return [to = Recipients(args, Who::Type::kSelf), amount = args.Number("amount")](Entity& self) {
    return to.ForEach(self, [hp = amount(self)](Entity& other) { Heal(other, hp); });
  };
}

auto Protect(Arguments& args) {
  return [to = Recipients(args, Who::Type::kSelf), time = args.Number("time")](Entity& self) {
    const uint32_t until = self.stage->step() + ToSteps(time(self));
    return to.ForEach(self, [&](Entity& other) { other.invulnerable_until = until; });
  };
}

auto Respawn(Arguments& args) {
  return [moves = args["at_home"].Flag(true)](Entity& self) {
    self.hp = self.kind->max_hp;
    self.hurt_step = 0;
    self.attacker = {};
    self.click.reset();
    for (const Parameter& parameter : self.behaviour->parameters) {
      if (parameter.type == Parameter::Type::kTrigger) parameter.Set(self, 0);
    }
    if (!moves) return;
    self.room().Teleport(self, self.home);
    // What it sensed was at the old place.
    self.circles = 0;
    self.target = {};
    self.target_distance = kNoTargetDistance;
  };
}

}  // namespace

void AddCombatActions(Registry& registry) {
  registry.AddAction("hit", HitAction);
  registry.AddAction("heal", HealAction);
  registry.AddAction("protect", Protect);
  registry.AddAction("respawn", Respawn);
}

}  // namespace statecraft
