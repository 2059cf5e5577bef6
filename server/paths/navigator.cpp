#include "server/paths/navigator.h"

#include <algorithm>

namespace statecraft {

namespace {

constexpr float kArrived = 0.005F;
// A monster that follows something moving plans this often. A player's click is planned at once.
constexpr uint32_t kReplanSteps = 15;

bool CanGoStraight(const Character& self, Vec2 to) {
  const MoverDefinition& definition = self.definition->mover;
  return !definition.collides() || !self.walls().Sweep(self.body.Bounds(), to - self.body.Centre(),
                                                       AltitudeOf(definition, 0));
}

// A path that was not followed in the last step no longer starts where the body is.
void Resume(Path& path, uint32_t now) {
  const uint32_t used = std::exchange(path.used_step, now);
  if (used != 0 && used + 1 >= now) return;
  path.corners.clear();
  path.leap.reset();
  path.complete = false;
  path.asked_step = path.leap_step = 0;
}

// Drops the corners that the body has got to, or can leave out.
void CutCorners(const Character& self, std::vector<Path::Corner>& corners) {
  const Vec2 centre = self.body.Centre();
  if (corners.size() > 1) {
    const bool near = LengthSquared(corners.back().at - centre) < 1;
    if ((self.step() + self.id) % (near ? 2 : 8) == 0 &&
        CanGoStraight(self, corners[corners.size() - 2].at))
      corners.pop_back();
  }
  while (!corners.empty() && Length(corners.back().at - centre) <= kArrived) corners.pop_back();
}

// Speeds are rounded down, so that walkers who differ only a little share their moves.
Jumper JumperOf(const Character& self, float speed, float jump) {
  const auto round = [](float value) { return value < 1 ? value : std::floor(value * 4) / 4; };
  const MoverDefinition& definition = self.definition->mover;
  return {
      self.body.shape.Size(),   round(speed),           round(jump),           self.body.gravity,
      self.body.max_fall_speed, definition.step_height, definition.corner_ease};
}

// False once the leap is over, or has come to nothing.
bool GoOnLeaping(Character& self, Path& path, const Leap& leap, float speed) {
  const uint32_t steps = self.step() - path.leap_step;
  path.left_ground = path.left_ground || !self.body.grounded;
  const bool stays = steps > 0 && !path.left_ground && self.body.velocity.x == 0;
  if (stays || (path.left_ground && self.body.grounded)) return false;
  const Vec2 velocity{leap.VelocityAt(steps, self.body.feet.x, speed), 0};
  self.Drive(velocity);
  self.Face(velocity);
  return true;
}

}  // namespace

void Navigator::BeginStep(std::span<const Box> changes) {
  if (!used_) return;
  if (!changes.empty()) ++walls_version_;
  for (const Box& area : changes) {
    mesh_.OnWallsChanged(area);
    platforms_.OnWallsChanged(area);
  }
  mesh_.BeginStep();
  platforms_.BeginStep();
  for (Budget* budget : {&plans_, &nodes_, &player_nodes_}) budget->BeginStep();
}

bool Navigator::Wants(const Character& self, Path& path, const Errand& errand, bool used_up) const {
  const uint32_t now = self.step();
  const float moved = Length(errand.goal - path.goal);
  // A monster's goal stays while it waits, or it might wait for ever.
  if (path.asked_step != 0 && (!errand.played || moved == 0)) return true;
  const uint32_t age = now - path.planned_step;
  // From far off, a small move of the goal changes nothing yet.
  const bool matters = moved > (path.complete ? 0 : path.remaining / 16);
  const bool stuck = (self.body.bumped || !path.on_walls) && age >= 2 * kReplanSteps;
  const bool outdated = matters && (age >= kReplanSteps || errand.played || used_up);
  const bool wants =
      (used_up && !path.complete) || stuck || outdated || path.walls_version != walls_version_;
  if (!wants) return false;
  path.goal = errand.goal;
  path.asked_step = now;
  path.looked_around = false;
  path.stand_in.reset();
  return true;
}

template <typename Plan>
void Navigator::Serve(Path& path, const Errand& errand, uint32_t now, Plan plan) {
  used_ = true;
  if (!errand.played) {
    int& plans = plans_.For(path.asked_step);
    if (plans <= 0) return plans_.NoteRefused(path.asked_step);
    --plans;
  }
  Budget& nodes = errand.played ? player_nodes_ : nodes_;
  if (!plan(nodes.For(path.asked_step))) return nodes.NoteRefused(path.asked_step);
  path.asked_step = 0;
  path.planned_step = now;
  path.walls_version = walls_version_;
}

bool Navigator::PlanAround(const Character& self, Path& path, bool played, int& budget) {
  if (CanGoStraight(self, path.goal)) {
    path.corners = {{path.goal}};
    path.complete = true;
    return true;
  }
  const MeshPlanner::Request request{.centre = self.body.Centre(),
                                     .size = self.body.shape.Size(),
                                     .z = AltitudeOf(self.definition->mover, 0),
                                     .roughly = !played,
                                     .overdue = self.step() - path.asked_step >= 4};
  if (!mesh_.Plan(request, path, budget)) return false;
  // It sets out for the furthest corner that it can see, of a few that are tried.
  for (size_t skipped = path.corners.size() - 1; skipped > 0; skipped /= 2) {
    if (!CanGoStraight(self, path.corners[path.corners.size() - 1 - skipped].at)) continue;
    path.corners.resize(path.corners.size() - skipped);
    break;
  }
  return true;
}

Status Navigator::Steer(Character& self, Path& path, const Errand& errand) {
  const Errand for_centre{errand.goal + self.body.shape.Centre(), errand.speed, errand.played};
  Resume(path, self.step());
  CutCorners(self, path.corners);
  if (Wants(self, path, for_centre, path.corners.empty())) {
    Serve(path, errand, self.step(),
          [&](int& budget) { return PlanAround(self, path, errand.played, budget); });
    CutCorners(self, path.corners);
  }
  if (path.corners.empty()) {
    self.Drive({});
    path.remaining = Length(errand.goal - self.body.feet);
    return path.asked_step == 0 && path.complete ? Status::kSuccess : Status::kRunning;
  }
  const Vec2 gap = path.corners.back().at - self.body.Centre();
  path.remaining = Length(gap) + path.corners.back().beyond;
  self.Drive(Unit(gap) * std::min(errand.speed, Length(gap) * kStepsPerSecond));
  self.Turn(gap);
  self.body.steered = true;
  return Status::kRunning;
}

std::optional<Status> Navigator::Traverse(Character& self, Path& path, const Errand& errand,
                                          float jump) {
  if (errand.speed == 0) return std::nullopt;
  const Jumper jumper = JumperOf(self, errand.speed, jump);
  Resume(path, self.step());
  if (path.leap && path.leap_step != 0) {
    if (GoOnLeaping(self, path, *path.leap, jumper.speed)) return Status::kRunning;
    path.leap.reset();
    path.leap_step = 0;
  }
  if (!self.body.grounded) {
    path.used_step = 0;
    return std::nullopt;
  }
  if (Wants(self, path, errand, path.corners.empty()))
    Serve(path, errand, self.step(),
          [&](int& budget) { return platforms_.Plan(jumper, self.body.feet, path, budget); });
  const bool waits = path.asked_step != 0;
  if (path.corners.empty()) {
    if (!path.on_walls) return std::nullopt;
    self.Drive({});
    return path.complete && !waits ? Status::kSuccess : Status::kRunning;
  }

  const float gap = path.corners.back().at.x - self.body.feet.x;
  path.remaining = std::abs(gap) + path.corners.back().beyond;
  if (std::abs(gap) > kArrived) {
    self.Drive({std::clamp(gap * kStepsPerSecond, -errand.speed, errand.speed), 0});
    // Under a target that drifts, it would otherwise turn on every step.
    if (std::abs(gap) > 0.1F) self.Face({gap, 0});
    return Status::kRunning;
  }
  path.corners.clear();
  if (!path.leap) {
    if (!path.complete) return Status::kRunning;
    self.Drive({});
    return waits ? Status::kRunning : Status::kSuccess;
  }
  path.leap_step = self.step();
  path.left_ground = false;
  if (path.leap->type == Leap::Type::kJump) self.Launch(jumper.jump);
  if (path.leap->type == Leap::Type::kDropThrough) DropThrough(self.body, self.Surroundings());
  GoOnLeaping(self, path, *path.leap, jumper.speed);
  return Status::kRunning;
}

}  // namespace statecraft
