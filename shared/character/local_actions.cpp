#include "shared/character/action_keys.h"
#include "shared/character/local_words.h"
#include "shared/collision/probes.h"

namespace statecraft {
namespace {

// Drives toward `wanted`, at once or at `rate` m/s².
void Accelerate(Character& self, Vec2 wanted, const std::optional<Expression>& rate) {
  if (!rate) return self.Drive(wanted);
  if (self.body.frozen) return;
  Vec2 velocity = self.body.velocity;
  if (!self.roams()) velocity.y = wanted.y = 0;
  self.Drive(Approach(velocity, wanted, rate->Within(self, 0, 1e6) * kStepSeconds));
}

auto Move(Arguments& args) {
  args.Need(Feature::kInput);
  StopOnHalt(args);
  return [speed = Speed::Paced(args), rate = args.OptionalNumber("acceleration"),
          turns = args["turn"].Flag(true)](Character& self) {
    Accelerate(self, self.input.stick * speed(self), rate);
    if (turns) self.Turn(self.input.stick);
    return Status::kRunning;
  };
}

auto Stop(Arguments& args) {
  return [rate = args.OptionalNumber("acceleration")](Character& self) {
    Accelerate(self, {}, rate);
    const bool still = self.body.velocity.x == 0 && (!self.roams() || self.body.velocity.y == 0);
    return still ? Status::kSuccess : Status::kRunning;
  };
}

auto Jump(Arguments& args) {
  return [speed = Speed(args), anywhere = args["in_air"].Flag(false)](Character& self) {
    if (!anywhere && !self.CanJump()) return Status::kFailure;
    self.Launch(speed(self));
    self.jumped = true;
    return Status::kSuccess;
  };
}

auto LimitRise(Arguments& args) {
  return [speed = Speed(args)](Character& self) {
    float& rise = self.definition->mover.top_down ? self.body.vz : self.body.velocity.y;
    rise = std::min(rise, speed(self));
  };
}

auto Climb(Arguments& args) {
  return [speed = Speed::Paced(args)](Character& self) {
    if (self.roams() ||
        !(OnLadder(self.body, self.level()) || OverLadder(self.body, self.level()))) {
      return Status::kFailure;
    }
    self.Drive(self.input.stick * speed(self));
    self.body.velocity.y = self.input.stick.y * speed(self);
    self.body.climbing = true;
    // A ladder is as good as the ground to jump from.
    self.grounded_step = self.step();
    return Status::kRunning;
  };
}

auto Drop(Arguments& /*args*/) {
  return [](Character& self) {
    if (self.roams() || !DropThrough(self.body, self.Surroundings())) return Status::kFailure;
    self.grounded_step = 0;
    return Status::kSuccess;
  };
}

auto Dash(Arguments& args) {
  return
      [speed = Speed::Paced(args), toward = Toward(args, Bearing::kFacing),
       turns = args["turn"].Flag(true), free = args["any_direction"].Flag(false)](Character& self) {
        Vec2 direction = toward(self);
        const bool upright = direction.x == 0 && !self.body.grounded;
        if (!self.roams() && !free && !upright) direction = Unit({direction.x, 0}, self.heading);
        self.Drive(direction * speed(self));
        if (!self.roams() && (free || upright)) self.Launch(direction.y * speed(self));
        if (turns) self.Face(direction);
      };
}

auto Face(Arguments& args) {
  return [toward = Toward(args, Bearing::kTarget)](Character& self) { self.Face(toward(self)); };
}

auto StartCooldown(Arguments& args) {
  args["name"].Required();
  const std::optional<size_t> index = args.Name("name", "cooldown");
  const Parameter* cooldown =
      index ? args.behaviour().FindParameter(args.Names("cooldown")[*index]) : nullptr;
  return [cooldown, time = args.Number("time", cooldown != nullptr ? cooldown->seconds : 0)](
             Character& self) {
    self.values[cooldown->slot] = static_cast<double>(self.step()) + ToSteps(time(self));
  };
}

auto Emit(Arguments& args) {
  return [event = args.Event(args["name"].Required().Text()),
          value = args.Number("value", 0)](Character& self) {
    self.context().OnEvent(self, event, static_cast<float>(value(self)));
  };
}

}  // namespace

void AddLocalActions(CharacterRegistry& registry) {
  registry.AddAction("move", Move);
  registry.AddAction("stop", Stop);
  registry.AddAction("jump", Jump);
  registry.AddAction("limit_rise", LimitRise);
  registry.AddAction("climb", Climb);
  registry.AddAction("drop", Drop);
  registry.AddAction("dash", Dash);
  registry.AddAction("face", Face);
  registry.AddAction("cooldown", StartCooldown);
  registry.AddAction("emit", Emit);
}

}  // namespace statecraft
