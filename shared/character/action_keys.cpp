#include "shared/character/action_keys.h"

namespace statecraft {

Speed::Speed(Arguments& args, std::string_view key) : value_(args.Number(key)) {
  if (value_.is_constant() && value_.constant() < 0)
    args[key].Expected("0 or more; use set_velocity to go down or back");
}

Speed Speed::Paced(Arguments& args) {
  Speed speed(args);
  for (const Parameter& parameter : args.behaviour().parameters) {
    if (parameter.scales_speed) speed.factors_.push_back(parameter.slot);
  }
  return speed;
}

void StopOnHalt(Arguments& args) {
  args.OnHalt([](Agent& agent) {
    auto& self = static_cast<Character&>(agent);
    if (self.driven_step < self.step()) self.Drive({});
  });
}

Toward::Toward(Arguments& args, Bearing fallback) : bearing_(fallback) {
  static const std::vector<std::string> names = {"facing", "back",     "stick", "aim",  "target",
                                                 "away",   "attacker", "home",  "click"};
  if (const auto index = args["toward"].Choice("direction", names))
    bearing_ = static_cast<Bearing>(*index);
  if (bearing_ == Bearing::kTarget || bearing_ == Bearing::kAway) args.Need(Feature::kTarget);
  if (bearing_ >= Bearing::kTarget && bearing_ <= Bearing::kHome) args.NeedServer();
  if (bearing_ == Bearing::kAim) args.Need(Feature::kAim);
  if (bearing_ == Bearing::kClick) args.Need(Feature::kClicks);
}

Vec2 Toward::operator()(Character& self) const {
  const auto direction = [&]() -> Vec2 {
    switch (bearing_) {
      case Bearing::kFacing:
        return self.heading;
      case Bearing::kBack:
        return -self.heading;
      case Bearing::kStick:
        return self.input.stick;
      case Bearing::kAim:
        return self.input.aim;
      case Bearing::kClick:
        return self.click.value_or(self.body.Centre()) - self.body.Centre();
      case Bearing::kAway:
        return -ContextOf(self).OffsetTo(self, Bearing::kTarget);
      default:
        return ContextOf(self).OffsetTo(self, bearing_);
    }
  };
  return Unit(direction(), self.heading);
}

}  // namespace statecraft
