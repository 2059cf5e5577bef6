#include "server/actions/built_ins.h"

#include "shared/base/text.h"
#include "shared/character/local_words.h"
#include "shared/machine_compiler/parameters.h"

namespace statecraft {

Registry BuiltIns() {
  Registry registry;
  registry.Include(LocalWords());
  AddSenses(registry);
  registry.SetLocalities(Locality::kTold);
  AddSteeringActions(registry);
  AddCombatActions(registry);
  AddEntityActions(registry);
  AddValueActions(registry);
  AddRoomActions(registry);
  AddScriptWords(registry);
  registry.AllowReplacing();
  return registry;
}

Who ReadWho(Arguments& args, Who::Type fallback, Who::Type if_wrong) {
  const std::optional<size_t> name = args.Name("who", "who");
  const Who who =
      name ? WhoNames::In(args.names()).At(*name) : Who{args["who"] ? if_wrong : fallback};
  if (who.type == Who::Type::kTarget) args.Need(Feature::kTarget);
  return who;
}

size_t ReadKind(Arguments& args) {
  args["kind"].Required();
  const std::optional<size_t> kind = args.Name("kind", "kind");
  if (kind && kind == FindName(args.Names("kind"), "room"))
    args["kind"].Error("the room is not a kind that can be made");
  return kind.value_or(0);
}

Destination::Destination(Arguments& args) : index_(args.Name("to", "place").value_or(0)) {
  if (index_ == static_cast<size_t>(Type::kTarget)) args.Need(Feature::kTarget);
  if (index_ == static_cast<size_t>(Type::kClick)) args.Need(Feature::kClicks);
}

std::optional<Vec2> Destination::operator()(Entity& self) const {
  const auto feet_of = [&](EntityRef ref) {
    const Entity* other = WorldOf(self).Find(ref);
    return other != nullptr ? std::optional(other->body.feet) : std::nullopt;
  };
  switch (static_cast<Type>(std::min(index_, PlaceWords().size()))) {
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
  if (index_ < PlaceWords().size()) return {};
  return WorldOf(self).map().places[index_ - PlaceWords().size()];
}

Recipients::Recipients(Arguments& args, Who::Type fallback, bool near)
    : who_(ReadWho(args, fallback)),
      near_(near),
      to_room_(who_.type == Who::Type::kKind && FindName(args.Names("kind"), "room") == who_.index),
      radius_(args.OptionalNumber("radius")) {
  if (radius_ && !who_.is_group() && !near) {
    args["radius"].Error(R"('radius' needs a group, such as who = "allies")");
  }
}

bool Recipients::IsNear(Entity& self, const Entity& other) const {
  if (other.dead()) return false;
  if (radius_) return Length(other.body.feet - self.body.feet) <= (*radius_)(self);
  return self.TouchBox(self.body.feet).Overlaps(other.TouchBox(other.body.feet));
}

ParameterValue::ParameterValue(Arguments& args, const Field& field, const Parameter& parameter) {
  using enum Parameter::Type;
  if (parameter.is_content() || parameter.type == kCooldown) {
    fixed_ = ReadParameterValue(field, parameter);
  } else {
    const bool flag = parameter.type == kBool || parameter.type == kTrigger;
    worked_out_ = args.Value(field, flag ? ValueType::kBool : ValueType::kNumber);
  }
}

void Heal(Entity& entity, double amount) {
  if (!entity.dead()) entity.AddHp(amount);
}

void AddToParameter(Entity& entity, size_t name, double amount) {
  if (const Parameter* parameter = entity.behaviour->named[name]) {
    parameter->Add(entity, amount);
  }
}

}  // namespace statecraft
