// The keys that several actions share.
#pragma once

#include "shared/character/character.h"
#include "shared/machine_compiler/arguments.h"

namespace statecraft {

inline Status SuccessIf(bool done) { return done ? Status::kSuccess : Status::kFailure; }

/// A speed in m/s, which is never negative.
class Speed {
 public:
  explicit Speed(Arguments& args, std::string_view key = "speed");
  /// One at which the entity itself moves along, so that its parameters may scale it.
  static Speed Paced(Arguments& args);

  float operator()(Character& self) const {
    double speed = value_(self);
    for (const Slot factor : factors_) speed = std::min(speed * self.values[factor], kLargestValue);
    return speed > 0 ? static_cast<float>(std::min<double>(speed, kTopSpeed)) : 0;
  }

 private:
  Expression value_;
  std::vector<Slot> factors_;
};

/// For an action that keeps a body moving: when a tree halts it, the body stops, unless something
/// else has driven it in this step.
void StopOnHalt(Arguments& args);

/// The key `toward`: a direction that is worked out when it is needed.
class Toward {
 public:
  Toward(Arguments& args, Bearing fallback);
  /// A unit vector. It is the way that `self` faces if there is nothing to go by.
  Vec2 operator()(Character& self) const;

 private:
  Bearing bearing_;
};

}  // namespace statecraft
