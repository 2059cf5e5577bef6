// Actions by which a body finds its own way.

#include <numbers>

#include "server/actions/built_ins.h"
#include "shared/collision/probes.h"

namespace statecraft {
namespace {

void Steers(Arguments& args) {
  args.Need(Feature::kMotion);
  StopOnHalt(args);
  args.Need(Feature::kProbes);
}

bool Blocked(Entity& self, Vec2 direction) {
  const Terrain terrain = self.Surroundings();
  return self.roams() ? WallAhead(self.body, self.kind->mover, terrain, direction)
                      : BlockedAhead(self.body, self.kind->mover, terrain, direction.x);
}

// A walker in the air keeps the speed that it has, so that a throw carries it.
bool Airborne(const Entity& self) {
  return self.kind->mover.type == MoverDefinition::Type::kWalking && !self.body.grounded;
}

// In a side view, walks the way that it faces. Returns false, standing still, at a wall or ledge.
bool WalkOn(Entity& self, float speed) {
  const bool blocked = Blocked(self, self.heading);
  self.Drive(blocked ? Vec2{} : self.heading * speed);
  return !blocked;
}

void PaceBackAndForth(Entity& self, float speed) {
  if (Airborne(self) || WalkOn(self, speed)) return;
  // On a perch too small to walk on it stands, rather than flipping on every step.
  constexpr float kLeastRoom = 0.4F;
  const Terrain terrain = self.Surroundings();
  if (WallAhead(self.body, self.kind->mover, terrain, -self.heading, kLeastRoom) ||
      (!self.roams() && LedgeAhead(self.body, terrain, -self.heading.x, kLeastRoom))) {
    return;
  }
  self.Face(-self.heading);
  self.Drive(self.heading * speed);
}

auto Patrol(Arguments& args) {
  Steers(args);
  return [speed = Speed::Paced(args)](Entity& self) {
    PaceBackAndForth(self, speed(self));
    return Status::kRunning;
  };
}

auto Wander(Arguments& args) {
  Steers(args);
  return [speed = Speed::Paced(args), radius = args.OptionalNumber("radius"), began = args.Began(),
          until = args.Memory(), angle = args.Memory()](Entity& self) {
    const double now = self.step();
    Random& random = self.context().random();
    const auto direction = [&] {
      const Vec2 way = FromAngle(static_cast<float>(self.values[angle]));
      return self.roams() ? way : Vec2{way.x < 0 ? -1.0F : 1.0F, 0};
    };
    const Vec2 to_home = self.home - self.body.feet;
    const bool strayed = radius && Length(to_home) > (*radius)(self);
    const bool choose = self.values[began] == now || now >= self.values[until] ||
                        (self.roams() && self.body.bumped) ||
                        (strayed && Dot(to_home, direction()) < 0);
    if (choose) {
      self.values[until] = now + ToSteps(random.Between(1, 2.5));
      self.values[angle] = strayed && !self.body.bumped ? std::atan2(to_home.y, to_home.x)
                                                        : random.Between(0, 2 * std::numbers::pi);
    }
    if (self.roams()) {
      self.Drive(direction() * speed(self));
      self.Turn(direction());
    } else if (!Airborne(self)) {
      if (choose && !Blocked(self, direction())) self.Face(direction());
      PaceBackAndForth(self, speed(self));
    }
    return Status::kRunning;
  };
}

// A side-view walker that has no path goes straight across, and stops at walls and ledges.
Status HeadAcross(Entity& self, float gap, float speed, float slack) {
  self.path.remaining = std::abs(gap);
  speed = std::min(speed, std::abs(gap) * kStepsPerSecond);
  if (Airborne(self)) {
    // It steers a jump of its own, but takes nothing from a faster lunge.
    const bool jumping = self.jumped && self.launched_step > self.grounded_step;
    if (jumping && std::abs(self.body.velocity.x) < speed)
      self.Drive({std::copysign(speed, gap), 0});
    return Status::kRunning;
  }
  if (std::abs(gap) < slack) {
    self.Drive({});
    return Status::kSuccess;
  }
  self.Face({gap, 0});
  return WalkOn(self, speed) ? Status::kRunning : Status::kSuccess;
}

// The keys `speed` and `jump`: how a body gets to a place.
class Gait {
 public:
  explicit Gait(Arguments& args) : speed_(Speed::Paced(args)) {
    Steers(args);
    args.Need(Feature::kPaths);
    if (args["jump"]) jump_.emplace(args, "jump");
  }

  // `goal` is a body, or where its own is to be. A walker makes for the ground under that.
  Status HeadFor(Entity& self, const Box& goal, float slack) const {
    constexpr float kDeepest = 64;
    Errand errand{goal.Centre() - self.body.shape.Centre(), speed_(self), self.player != kNoPlayer};
    Navigator& navigator = WorldOf(self).navigator();
    if (self.roams()) return navigator.Steer(self, self.path, errand);
    if (jump_) {
      const auto ground = self.walls().Sweep(goal, {0, -kDeepest}, 0);
      errand.goal.y = goal.low.y - (ground ? kDeepest * std::max(ground->fraction, 0.0F) : 0);
      if (const auto status = navigator.Traverse(self, self.path, errand, (*jump_)(self)))
        return *status;
    }
    return HeadAcross(self, errand.goal.x - self.body.feet.x, errand.speed, slack);
  }

 private:
  Speed speed_;
  std::optional<Speed> jump_;
};

Status Fail(Entity& self) {
  if (!Airborne(self)) self.Drive({});
  return Status::kFailure;
}

auto Chase(Arguments& args) {
  args.Need(Feature::kTarget);
  const bool spreads = args["spread"].Flag(true);
  if (spreads) args.Need(Feature::kSpreading);
  return [gait = Gait(args), stop_at = args.Number("stop_at", 0), spreads](Entity& self) {
    // Under a target that is straight above, a walker would otherwise turn on every step.
    constexpr float kSlack = 0.1F;
    const Entity* target = WorldOf(self).Find(self.target);
    if (target == nullptr) return Fail(self);
    const bool leaping = self.path.leap_step != 0 && self.path.used_step + 1 >= self.step();
    const bool there = self.target_distance <= stop_at(self) && !leaping;
    if (there) {
      if (!Airborne(self)) self.Drive({});
      self.Turn(target->body.feet - self.body.feet);
    } else {
      gait.HeadFor(self, target->body.Bounds(), kSlack);
    }
    self.right_of_way = {self.step(), there ? self.target_distance : self.path.remaining,
                         spreads && !Airborne(self)};
    return there ? Status::kSuccess : Status::kRunning;
  };
}

auto GoTo(Arguments& args) {
  return [gait = Gait(args), destination = Destination(args)](Entity& self) {
    const std::optional<Vec2> goal = destination(self);
    const Status status =
        goal ? gait.HeadFor(self, self.body.shape.Moved(*goal), 0.005F) : Fail(self);
    if (status != Status::kRunning) self.arrived_step = self.step();
    if (goal) self.right_of_way = {self.step(), self.path.remaining};
    return status;
  };
}

auto FollowPath(Arguments& args) {
  StopOnHalt(args);
  return [speed = Speed::Paced(args), wait = args.Number("wait", 0), leg = args.Memory(),
          until = args.Memory()](Entity& self) {
    if (self.waypoints == nullptr || self.waypoints->points.size() < 2) return Fail(self);
    const std::vector<Vec2>& points = self.waypoints->points;
    // There and back is a round of twice the legs.
    const size_t legs = self.waypoints->closed ? points.size() : 2 * points.size() - 2;
    const size_t next = (static_cast<size_t>(self.values[leg]) + 1) % legs;
    Vec2 gap = self.home + points[next < points.size() ? next : legs - next] - self.body.feet;
    if (!self.roams()) gap.y = 0;
    const double now = self.step();
    const float pace = now < self.values[until] ? 0 : speed(self);
    self.Drive(Approach({}, gap, pace * kStepSeconds) * kStepsPerSecond);
    if (self.kind->mover.collides() && pace > 0) self.Turn(gap);
    if (pace > 0 && Length(gap) <= pace * kStepSeconds) {
      self.values[leg] = static_cast<double>(next);
      self.values[until] = now + 1 + ToSteps(wait(self));
    }
    return Status::kRunning;
  };
}

auto Flee(Arguments& args) {
  Steers(args);
  args.Need(Feature::kTarget);
  return [speed = Speed::Paced(args)](Entity& self) {
    const Entity* target = WorldOf(self).Find(self.target);
    if (target == nullptr) return Fail(self);
    const Vec2 away = Unit(self.body.feet - target->body.feet, self.heading);
    if (self.roams()) {
      self.Drive(away * speed(self));
      self.Turn(away);
    } else if (!Airborne(self)) {
      self.Face(away);
      WalkOn(self, speed(self));
    }
    return Status::kRunning;
  };
}

}  // namespace

void AddSteeringActions(Registry& registry) {
  registry.AddAction("patrol", Patrol);
  registry.AddAction("wander", Wander);
  registry.AddAction("chase", Chase);
  registry.AddAction("go_to", GoTo);
  registry.AddAction("follow_path", FollowPath);
  registry.AddAction("flee", Flee);
}

}  // namespace statecraft
