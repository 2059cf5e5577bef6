// Actions that make, move and remove entities.

#include <numbers>

#include "server/actions/built_ins.h"

namespace statecraft {
namespace {

// The keys that `spawn` and `shoot` share.
class SpawnKeys {
 public:
  explicit SpawnKeys(Arguments& args)
      : kind_(ReadKind(args)),
        offset_(args["offset"].Pair({}, {-1000, 1000})),
        count_(args.Number("count", 1)) {
    for (const Field& member : args["params"].Members()) {
      const Behaviour& behaviour = args.BehaviourOf(kind_);
      if (const Parameter* parameter = behaviour.FindParameter(member.name())) {
        parameters_.emplace_back(parameter, ParameterValue(args, member, *parameter));
      } else {
        member.Error(UnknownName("parameter", member.name(), NamesOf(behaviour.parameters)));
      }
    }
    static const std::vector<std::string> owners = {"self", "target", "owner", "attacker"};
    if (const auto owner = args["owner"].Choice("owner", owners))
      owner_ = Who{static_cast<Who::Type>(*owner)};
    if (owner_ == Who{Who::Type::kTarget}) args.Need(Feature::kTarget);
  }

  EntityRef Owner(Entity& self) const {
    const Entity* owner = owner_ ? WorldOf(self).Find(self, *owner_) : nullptr;
    return owner != nullptr ? owner->ref() : owner_ ? EntityRef() : self.principal();
  }

  int Count(Entity& self) const {
    return static_cast<int>(count_.Within(self, 0, Room::kMostSpawnsPerStep));
  }

  // One that faces `heading`, with its feet or else its centre at the offset from the parent's.
  Spawn For(Entity& self, Vec2 heading, bool by_centre) const {
    const Game& game = WorldOf(self).game();
    const Kind& kind = game.kinds[kind_];
    const bool straight_up = !game.top_down && heading.x == 0;
    const Vec2 offset = Turned(offset_, straight_up ? self.heading : heading, game.top_down);
    const Box shape = ShapeOf(kind.size, game.top_down);
    Vec2 feet = by_centre ? self.body.Centre() - shape.Centre() : self.body.feet;
    // It must not appear on the far side of a wall that the parent stands against.
    const bool solid = kind.mover.collides() || kind.mover.loose();
    const float z = AltitudeOf(kind.mover, 0);
    const auto wall =
        solid ? self.walls().Sweep(shape.Moved(feet), offset, z, {self.id, Walls::kNobody})
              : std::nullopt;
    feet = feet + offset * (wall ? std::max(wall->fraction, 0.0F) : 1);
    Spawn spawn{
        .kind = &kind, .feet = feet, .heading = heading, .team = kind.team.value_or(self.team)};
    for (const auto& [parameter, value] : parameters_)
      spawn.overrides.emplace_back(parameter, value(self));
    return spawn;
  }

 private:
  size_t kind_;
  Vec2 offset_;
  Expression count_;
  std::vector<std::pair<const Parameter*, ParameterValue>> parameters_;
  std::optional<Who> owner_;
};

auto SpawnAction(Arguments& args) {
  std::optional<Destination> place;
  if (args["to"]) place.emplace(args);
  return [keys = SpawnKeys(args), place](Entity& self) {
    Spawn spawn = keys.For(self, self.heading, false);
    const std::optional<Vec2> feet = place ? (*place)(self) : spawn.feet;
    if (!feet) return Status::kFailure;
    spawn.feet = *feet;
    if (self.kind->is_room) spawn.team.reset();
    // Several objects with the name take turns, from one at random.
    const std::span<const Vec2> spots = place ? place->Objects(self) : std::span<const Vec2>();
    size_t turn = spots.size() > 1 ? self.context().random().Next() % spots.size() : 0;
    for (int left = keys.Count(self); left > 0; --left) {
      if (!spots.empty()) spawn.feet = spots[turn++ % spots.size()];
      if (!WorldOf(self).Add(spawn, {}, keys.Owner(self))) return Status::kFailure;
    }
    return Status::kSuccess;
  };
}

auto Shoot(Arguments& args) {
  constexpr double kDegree = std::numbers::pi / 180;
  return [keys = SpawnKeys(args), speed = Speed(args), toward = Toward(args, Bearing::kFacing),
          spread = args["spread"].Number(0, {0, 360}) * kDegree,
          tilt = args.Number("angle", 0)](Entity& self) {
    const Vec2 aim = toward(self);
    const int count = keys.Count(self);
    // A whole circle has as many gaps as shots; a fan has one fewer.
    const double gaps = spread > 359 * kDegree ? count : std::max(count - 1, 1);
    // In a side view, a positive angle is upward whichever way it faces.
    const double sign = !self.kind->mover.top_down && aim.x < 0 ? -1 : 1;
    for (int i = 0; i < count; ++i) {
      const double angle = sign * tilt(self) * kDegree + spread * (i - (count - 1) / 2.0) / gaps;
      const Vec2 direction = Rotate(aim, FromAngle(static_cast<float>(angle)));
      if (!WorldOf(self).Add(keys.For(self, direction, true), direction * speed(self),
                             keys.Owner(self))) {
        return Status::kFailure;
      }
    }
    return Status::kSuccess;
  };
}

auto Remove(Arguments& args) {
  return [whom = Recipients(args, Who::Type::kSelf)](Entity& self) {
    return whom.ForEach(self, [](Entity& other) { WorldOf(other).Remove(other); });
  };
}

auto Become(Arguments& args) {
  return [whom = Recipients(args, Who::Type::kSelf), kind = ReadKind(args)](Entity& self) {
    return whom.ForEach(self, [&](Entity& other) {
      WorldOf(self).Become(other, WorldOf(self).game().kinds[kind]);
    });
  };
}

auto PickUp(Arguments& args) {
  const std::optional<size_t> parameter = args.Name("param", "parameter");
  if (args["amount"]) args["param"].Required();
  const std::optional<size_t> trigger = args.Name("trigger", "trigger");
  const Parameter* own_trigger =
      trigger ? args.behaviour().FindParameter(args["trigger"].Text()) : nullptr;
  if (trigger && own_trigger == nullptr) args["trigger"].Expected("one of this kind's triggers");
  return [takers = Recipients(args, Who::Type::kPlayers, true), heal = args.Number("heal", 0),
          score = args.Number("score", 0), parameter, amount = args.Number("amount", 1),
          own_trigger](Entity& self) {
    const auto distance = [&](const Entity& other) {
      return Length(other.body.Centre() - self.body.Centre());
    };
    Entity* taker = nullptr;
    takers.ForEach(self, [&](Entity& other) {
      if (taker == nullptr || distance(other) < distance(*taker)) taker = &other;
    });
    if (taker == nullptr || self.leaving) return Status::kFailure;
    Heal(*taker, heal(self));
    taker->AddScore(score(self));
    if (parameter) AddToParameter(*taker, *parameter, amount(self));
    self.owner = taker->ref();
    if (own_trigger != nullptr) {
      own_trigger->Set(self, 1);
    } else {
      WorldOf(self).Remove(self);
    }
    return Status::kSuccess;
  };
}

auto Teleport(Arguments& args) {
  if (!args["to"] || Fold(args["to"].node().text) == PlaceWords()[0])
    args.Need(Feature::kDestination);
  return
      [whom = Recipients(args, Who::Type::kSelf), destination = Destination(args)](Entity& self) {
        const std::optional<Vec2> feet = destination(self);
        if (!feet) return Status::kFailure;
        return whom.ForEach(self, [&](Entity& other) {
          // Whoever arrives in another teleport's area has to leave it before it works on them.
          const uint32_t now = self.step();
          const bool just_came = other.portal_step != 0 && other.portal_step + 1 >= now;
          if (whom.who().is_group()) other.portal_step = now;
          if (!just_came || !whom.who().is_group()) WorldOf(other).Teleport(other, *feet);
        });
      };
}

auto Ride(Arguments& args) {
  const Who who = ReadWho(args, Who::Type::kOwner, Who::Type::kOwner);
  if (who.type == Who::Type::kSelf || who.is_group())
    args["who"].Expected(R"("owner", "target" or "attacker")");
  args.Need(Feature::kMotion);
  return [who, offset = args["offset"].Pair({}, {-1000, 1000})](Entity& self) {
    const Entity* mount = WorldOf(self).Find(self, who);
    if (mount == nullptr) return Status::kFailure;
    const Vec2 feet = mount->body.feet + Turned(offset, mount->heading, self.kind->mover.top_down);
    // No streak is drawn from afar.
    if (Length(feet - self.body.feet) > 2 + 2 * Length(offset)) self.placed_step = self.step();
    PlaceMover(self.body, self.kind->mover, self.level(), feet);
    self.Drive(mount->body.velocity + mount->body.drift);
    self.Face(mount->heading);
    return Status::kRunning;
  };
}

auto Checkpoint(Arguments& args) {
  return [whom = Recipients(args, Who::Type::kPlayers)](Entity& self) {
    return whom.ForEach(
        self, [&](Entity& other) { other.home = self.destination.value_or(self.body.feet); });
  };
}

}  // namespace

void AddEntityActions(Registry& registry) {
  registry.AddAction("spawn", SpawnAction);
  registry.AddAction("shoot", Shoot);
  registry.AddAction("remove", Remove);
  registry.AddAction("become", Become);
  registry.AddAction("pick_up", PickUp);
  registry.AddAction("teleport", Teleport);
  registry.AddAction("ride", Ride);
  registry.AddAction("checkpoint", Checkpoint);
}

}  // namespace statecraft
