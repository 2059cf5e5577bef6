#include "server/actions/built_ins.h"

#include "shared/base/text.h"

namespace statecraft {

Registry BuiltIns() {
  Registry registry;
  AddSenses(registry);
  AddMovementActions(registry);
  AddSteeringActions(registry);
  AddCombatActions(registry);
  AddEntityActions(registry);
  AddValueActions(registry);
  AddRoomActions(registry);
  return registry;
}

Who ReadWho(Arguments& args, Who::Type fallback, Who::Type if_wrong) {
  const std::optional<size_t> name = args.Name("who", "who");
  const Who who =
      name ? WhoNames::In(args.names()).At(*name) : Who{args["who"] ? if_wrong : fallback};
  if (who.type == Who::Type::kTarget) args.Need("target");
  return who;
}

size_t ReadKind(Arguments& args) {
  args["kind"].Required();
  const std::optional<size_t> kind = args.Name("kind", "kind");
  if (kind && kind == FindName(args.Names("kind"), "room"))
    args["kind"].Error("the room is not a kind that can be made");
  return kind.value_or(0);
}

void StopOnHalt(Arguments& args) {
  args.OnHalt([](Agent& agent) {
    auto& self = static_cast<Entity&>(agent);
    if (self.driven_step < self.stage->step()) self.Drive({});
  });
}

Toward::Toward(Arguments& args, Way fallback) : way_(fallback) {
  static const std::vector<std::string> ways = {"facing", "back",     "stick", "aim",  "target",
                                                "away",   "attacker", "home",  "click"};
  if (const auto way = args["toward"].Choice("direction", ways)) way_ = static_cast<Way>(*way);
  if (way_ == Way::kTarget || way_ == Way::kAway) args.Need("target");
  if (way_ == Way::kAim) args.Need("aiming");
  if (way_ == Way::kClick) args.Need("clicked");
}

Vec2 Toward::operator()(Entity& self) const {
  const auto to = [&](EntityRef ref) {
    const Entity* other = self.room().Find(ref);
    return other != nullptr ? other->body.Centre() - self.body.Centre() : Vec2{};
  };
  const auto direction = [&]() -> Vec2 {
    switch (way_) {
      case Way::kFacing:
        return self.heading;
      case Way::kBack:
        return -self.heading;
      case Way::kStick:
        return self.input.stick;
      case Way::kAim:
        return self.input.aim;
      case Way::kTarget:
        return to(self.target);
      case Way::kAway:
        return -to(self.target);
      case Way::kAttacker:
        return to(self.attacker);
      case Way::kHome:
        return self.home - self.body.feet;
      case Way::kClick:
        break;
    }
    return self.click.value_or(self.body.Centre()) - self.body.Centre();
  };
  return Unit(direction(), self.heading);
}

const std::vector<std::string>& Destination::Words() {
  static const std::vector<std::string> words = {"destination", "home",  "click",
                                                 "target",      "owner", "caller"};
  return words;
}

Destination::Destination(Arguments& args) : index_(args.Name("to", "place").value_or(0)) {
  if (index_ == static_cast<size_t>(Type::kTarget)) args.Need("target");
  if (index_ == static_cast<size_t>(Type::kClick)) args.Need("clicked");
}

std::optional<Vec2> Destination::operator()(Entity& self) const {
  const auto feet_of = [&](EntityRef ref) {
    const Entity* other = self.room().Find(ref);
    return other != nullptr ? std::optional(other->body.feet) : std::nullopt;
  };
  switch (static_cast<Type>(std::min(index_, Words().size()))) {
    case Type::kDestination:
      return self.destination;
    case Type::kHome:
      return self.home;
    case Type::kClick:
      return self.click;
    case Type::kTarget:
      return feet_of(self.target);
    case Type::kOwner:
      return feet_of(self.owner);
    case Type::kCaller:
      return self.call;
    case Type::kPlace:
      break;
  }
  const std::span<const Vec2> objects = Objects(self);
  return objects.empty() ? std::nullopt : std::optional(objects[0]);
}

std::span<const Vec2> Destination::Objects(const Entity& self) const {
  if (index_ < Words().size()) return {};
  return self.room().map().places[index_ - Words().size()];
}

Recipients::Recipients(Arguments& args, Who::Type fallback)
    : who_(ReadWho(args, fallback)),
      to_room_(who_.type == Who::Type::kKind && FindName(args.Names("kind"), "room") == who_.index),
      radius_(args.OptionalNumber("radius")) {
  if (radius_ && !who_.is_group()) {
    args["radius"].Error(R"('radius' needs a group, such as who = "allies")");
  }
}

void Heal(Entity& entity, double amount) {
  if (!entity.dead()) entity.AddHp(amount);
}

void AddToParameter(Entity& entity, size_t name, double amount) {
  if (const Parameter* parameter = entity.behaviour->named[name]) {
    parameter->Set(entity, entity.values[parameter->target] + amount);
  }
}

}  // namespace statecraft
