// Actions that treat the body as values.

#include "shared/character/action_keys.h"
#include "shared/character/local_words.h"

namespace statecraft {

namespace {

// The keys `x`, `y` and `z`, any of which can be left out.
class VelocityKeys {
 public:
  explicit VelocityKeys(Arguments& args)
      : x_(args.OptionalNumber("x")), y_(args.OptionalNumber("y")), z_(args.OptionalNumber("z")) {
    if (!args["x"] && !args["y"] && !args["z"]) args["do"].Error("give 'x', 'y' or 'z'");
    args.Need(Feature::kMotion);
  }

  void Apply(Character& self, bool adds) const {
    const auto next = [&](const std::optional<Expression>& key, float now) {
      return key ? LimitSpeed(key->Within(self, -1e6, 1e6) + (adds ? now : 0)) : now;
    };
    const Vec2 velocity{next(x_, self.body.velocity.x), next(y_, self.body.velocity.y)};
    const float rise = next(z_, self.body.vz);
    self.Drive(velocity);
    if (y_ && !self.roams()) self.Launch(velocity.y);
    if (z_ && self.definition->mover.top_down) self.Launch(rise);
  }

 private:
  std::optional<Expression> x_;
  std::optional<Expression> y_;
  std::optional<Expression> z_;
};

auto SetVelocity(Arguments& args) {
  return [keys = VelocityKeys(args)](Character& self) { keys.Apply(self, false); };
}

auto AddVelocity(Arguments& args) {
  return [keys = VelocityKeys(args), once = args.runs_once()](Character& self) {
    // A steady push must not pile up through a hit-stop.
    if (once || !self.body.frozen) keys.Apply(self, true);
  };
}

auto ChangeBody(Arguments& args) {
  if (args.runs_once()) args["do"].Error("'body' lasts for one step, so it belongs in 'step'");
  args.Need(Feature::kBodyChanges);
  std::optional<Vec2> size;
  if (args["size"]) {
    size = args["size"].Pair({1, 1}, {0.05, 1000});
    args.Need(Feature::kResizing);
  }
  std::optional<bool> solid;
  if (args["solid"]) {
    solid = args["solid"].Flag(true);
    args.Need(Feature::kOpening);
  }
  const auto amount = [&](std::string_view key) {
    std::optional<Expression> value = args.OptionalNumber(key);
    if (value && value->is_constant() && value->constant() < 0) args[key].Expected("0 or more");
    return value;
  };
  return
      [size, solid, gravity = amount("gravity"), fall = amount("max_fall_speed")](Character& self) {
        if (size) self.asked.size = size;
        if (solid) self.asked.passable = !*solid;
        if (gravity) self.asked.gravity = gravity->Within(self, 0, 1000);
        if (fall) self.asked.max_fall_speed = fall->Within(self, 0, kTopSpeed);
        return Status::kRunning;
      };
}

auto Freeze(Arguments& args) {
  args.Need(Feature::kBodyChanges);
  return [time = args.Number("time")](Character& self) { self.Freeze(ToSteps(time(self))); };
}

}  // namespace

void AddBodyActions(CharacterRegistry& registry) {
  registry.AddAction("set_velocity", SetVelocity);
  registry.AddAction("add_velocity", AddVelocity);
  registry.AddAction("body", ChangeBody);
  registry.AddAction("freeze", Freeze);
}

}  // namespace statecraft
