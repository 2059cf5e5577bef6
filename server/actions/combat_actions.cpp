// Actions that change health.

#include <memory>
#include <numbers>

#include "server/actions/built_ins.h"
#include "server/world/circles.h"
#include "shared/machine/timeline.h"

namespace statecraft {
namespace {

Strike ReadStrike(Arguments& args) {
  Strike strike{.who = ReadWho(args, Who::Type::kEnemies),
                .offset = args["offset"].Pair({}, {-1000, 1000})};
  if (args["size"]) strike.size = args["size"].Pair({1, 1}, {0.01, 1000});
  const std::array shapes = {args["size"], args["reach"], args["slice"], args["ray"]};
  if (std::ranges::count(shapes, true, [](const Field& it) { return static_cast<bool>(it); }) > 1) {
    args["do"].Error("give only one of 'size', 'reach', 'slice' and 'ray'");
  }
  strike.most_targets = args["targets"].Whole(0, {1, 1000});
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
  strike.freeze_steps = ToSteps(args["freeze"].Seconds(0, {0, 60}));
  if (strike.freeze_steps > 0) args.Need(Feature::kBodyChanges);
  strike.through_walls = args["through_walls"].Flag(false);
  if (args["toward"] && !args["ray"]) args["toward"].Error("'toward' needs 'ray'");
  return strike;
}

// The box that one of the sheet's slices has in the frame which a layer shows, if it has any.
std::optional<Box> SliceBox(const Entity& self, size_t layer, size_t slice) {
  const Animation& animation = AnimationOf(self, layer);
  const Progress progress = ProgressAt(self.layers[layer].playback, animation, self.step());
  const std::optional<size_t> index = animation.MainClip(progress.value, self.facing);
  if (!index || self.behaviour->clips[*index].frames.empty()) return std::nullopt;
  const Clip& clip = self.behaviour->clips[*index];
  const uint32_t frame =
      clip.frames[FrameAt(clip.frame_ms, ShownPhase(progress.phase, animation.loop))];
  const Sheet& sheet = self.kind->sheet;
  const auto after =
      std::ranges::upper_bound(sheet.slices[slice].keys, frame, {}, &SheetSlice::Key::frame);
  if (after == sheet.slices[slice].keys.begin()) return std::nullopt;
  const Box box = self.kind->CanvasToFeet(sheet.frames[frame], std::prev(after)->bounds);
  if (box.Size().x * box.Size().y == 0) return std::nullopt;
  const bool mirrored = (animation.points[0].mirrored >> self.facing & 1) != 0;
  return mirrored ? Box{{-box.high.x, box.low.y}, {-box.low.x, box.high.y}} : box;
}

auto HitAction(Arguments& args) {
  const auto [damage, for_each] = args.NumberForEach("damage");
  if (damage.is_constant() && damage.constant() < 0)
    args["damage"].Expected("0 or more; use heal to give hp");
  const auto strike = std::make_shared<Strike>(ReadStrike(args));
  if (for_each) strike->damage_for_each = damage;
  return [strike, damage, reach = args.OptionalNumber("reach"), slice = args.Name("slice", "slice"),
          ray = args.OptionalNumber("ray"), toward = Toward(args, Bearing::kFacing),
          layer = args.layer(), began = args.Began()](Entity& self) {
    Hit hit{.strike = strike.get(),
            .attacker = self.ref(),
            .swing = static_cast<uint32_t>(self.values[began]),
            .damage = std::max(damage(self), 0.0),
            .from = self.body.feet};
    if (self.player != kNoPlayer) hit.view_gap = WorldOf(self).player(self.player).view_gap;
    if (reach) hit.reach = reach->Within(self, 0, 1e5);
    if (ray) hit.ray = toward(self) * ray->Within(self, 0, 1e4);
    if (slice) hit.slice = SliceBox(self, layer, *slice);
    if (!slice || hit.slice) WorldOf(self).combat().Queue(hit);
  };
}

auto HealAction(Arguments& args) {
  return [to = Recipients(args, Who::Type::kSelf), amount = args.Number("amount")](Entity& self) {
    return to.ForEach(self, [hp = amount(self)](Entity& other) { Heal(other, hp); });
  };
}

auto Protect(Arguments& args) {
  return [to = Recipients(args, Who::Type::kSelf), time = args.Number("time")](Entity& self) {
    const uint32_t until = self.step() + ToSteps(time(self));
    return to.ForEach(self, [&](Entity& other) { other.invulnerable_until = until; });
  };
}

auto Respawn(Arguments& args) {
  return [moves = args["at_home"].Flag(true)](Entity& self) {
    self.part<Health>() = {.hp = self.max_hp()};
    ForgetHistory(self);
    self.click.reset();
    for (const Parameter& parameter : self.behaviour->parameters) {
      if (parameter.type == Parameter::Type::kTrigger) parameter.Set(self, 0);
    }
    if (!moves) return;
    WorldOf(self).Teleport(self, self.home);
    // What it sensed was at the old place.
    self.part<Perception>() = {};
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
