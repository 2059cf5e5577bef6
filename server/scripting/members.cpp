#include "server/scripting/members.h"

#include <algorithm>
#include <cmath>

#include "server/lua/functions.h"
#include "server/lua/values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/machine/timeline.h"

namespace statecraft {

namespace {

void PushFlag(lua_State* lua, bool flag) { lua_pushboolean(lua, flag ? 1 : 0); }

int ActByName(lua_State* lua) {
  Binding& binding = Binding::Of(lua);
  return binding.Act(lua, binding.NameAt(lua, *binding.EntityAt(lua, 1).kind, "action"), 3);
}

int InState(lua_State* lua) {
  const Entity& self = Binding::Of(lua).EntityAt(lua, 1);
  const size_t found = Binding::Of(lua).NameAt(lua, *self.kind, "state");
  const size_t layer = found >> 16;
  PushFlag(lua, found != SIZE_MAX && self.behaviour->layers[layer].states[found & UINT16_MAX].Holds(
                                         self.layers[layer].playback.state));
  return 1;
}

int IsReady(lua_State* lua) {
  const Entity& self = Binding::Of(lua).EntityAt(lua, 1);
  // A kind's cooldowns are the last of its parameters.
  const size_t cooldowns = self.kind->scripts->names.at("cooldown").size();
  const size_t index = Binding::Of(lua).NameAt(lua, *self.kind, "cooldown");
  PushFlag(lua, self.step() >=
                    self.values[std::span(self.behaviour->parameters).last(cooldowns)[index].slot]);
  return 1;
}

Who GroupAt(lua_State* lua, const Entity& self) {
  return self.room().game().Group(Binding::Of(lua).NameAt(lua, *self.kind, "group"));
}

int IsInGroup(lua_State* lua) {
  const Entity& self = Binding::Of(lua).EntityAt(lua, 1);
  const Who group = GroupAt(lua, self);
  if (group.type == Who::Type::kEnemies || group.type == Who::Type::kAllies)
    throw ScriptError("whose enemies or allies? Compare the two entities' teams");
  PushFlag(lua, IsMember(group, self.team, self));
  return 1;
}

int FindGroup(lua_State* lua) {
  Entity& self = Binding::Of(lua).EntityAt(lua, 1);
  World& world = WorldOf(self);
  const Who group = GroupAt(lua, self);
  const bool anywhere = lua_isnoneornil(lua, 3);
  const auto radius = anywhere ? 0.0F : static_cast<float>(std::clamp(NumberAt(lua, 3), 0.0, 1e5));
  std::vector<std::tuple<float, uint32_t, const Entity*>> found;
  const auto add = [&](const Entity& other) {
    const float distance = Length(other.body.feet - self.body.feet);
    if (anywhere || distance <= radius)
      found.emplace_back(self.kind->is_room ? 0 : distance, other.id, &other);
  };
  // It pays for the whole room, as a search may meet all of it.
  Sandbox::Of(lua).Charge(20 + std::ssize(world.present()) / (anywhere ? 4 : 32));
  if (anywhere) {
    for (const uint32_t slot : world.present()) {
      const Entity& other = world.At(slot);
      if (other.present && other.id != self.id && (self.kind->is_room || !other.dead()) &&
          IsMember(group, self.team, other))
        add(other);
    }
  } else {
    world.neighbours().ForEachAt(self, group, Box::Around(self.body.feet, {radius, radius}), add);
  }
  Sandbox::Of(lua).Charge(5 * std::ssize(found));
  std::ranges::sort(found);
  lua_createtable(lua, static_cast<int>(found.size()), 0);
  for (lua_Integer position = 0; const auto& [distance, id, other] : found) {
    Binding::Push(lua, other);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

int PlaceAt(lua_State* lua) {
  Entity& self = Binding::Of(lua).EntityToChange(lua, 1);
  const Vec2 size = self.room().map().size;
  Sandbox::Of(lua).Charge(200);
  self.room().Teleport(self, {static_cast<float>(std::clamp<double>(NumberAt(lua, 2), 0, size.x)),
                              static_cast<float>(std::clamp<double>(NumberAt(lua, 3), 0, size.y))});
  WorldOf(self).neighbours().OnMoved();
  return 0;
}

int SendToPlayer(lua_State* lua) {
  constexpr size_t kLongestMessageName = 64;
  const Entity& self = Binding::Of(lua).EntityToChange(lua, 1);
  const std::string_view name = TextArgument(lua, 2);
  if (name.empty() || name.size() > kLongestMessageName || !IsPlainText(name))
    throw ScriptError(Format("a message's name is one line of 1 to {} bytes", kLongestMessageName));
  PushFlag(lua, self.room().Send(self.player, std::string(name),
                                 lua_isnoneornil(lua, 3) ? Value::Table({}) : ValueAt(lua, 3)));
  return 1;
}

// A whole number is set exactly. Fractions add up, as they do when healing.
double ChangeTo(double wanted, int32_t now, double& spare) {
  if (wanted == std::trunc(wanted)) spare = 0;
  return wanted - now;
}

void PushTarget(lua_State* lua, Entity& self) {
  RequireFeature(*self.kind, Feature::kTarget);
  Binding::Push(lua, self.room().Find(self.target));
}

constexpr std::array kEntityFields = std::to_array<EntityField>({
    {"id", "integer", [](lua_State* lua, Entity& self) { lua_pushinteger(lua, self.id); }},
    {"present", "boolean", [](lua_State* lua, Entity& /*self*/) { PushFlag(lua, true); }},
    {"kind", "string", [](lua_State* lua, Entity& self) { PushText(lua, self.kind->name); }},
    {"name", "string",
     [](lua_State* lua, Entity& self) {
       PushText(lua, self.player != kNoPlayer ? self.room().NameOf(self.player) : self.kind->name);
     }},
    {"team", "string",
     [](lua_State* lua, Entity& self) { PushText(lua, self.room().game().teams[self.team]); }},
    {"state", "string", [](lua_State* lua, Entity& self) { PushText(lua, StateIn(self, 0).name); }},
    {"time", "number",
     [](lua_State* lua, Entity& self) {
       PushNumber(
           lua, static_cast<double>(self.step() - self.layers[0].playback.since) / kStepsPerSecond);
     }},
    {"phase", "number", [](lua_State* lua, Entity& self) { PushNumber(lua, PhaseOf(self, 0)); }},
    {"finished", "boolean",
     [](lua_State* lua, Entity& self) { PushFlag(lua, PlayedOnce(self, 0)); }},
    {"step", "integer", [](lua_State* lua, Entity& self) { lua_pushinteger(lua, self.step()); }},
    {"dead", "boolean", [](lua_State* lua, Entity& self) { PushFlag(lua, self.dead()); }},
    {"hp", "integer", [](lua_State* lua, Entity& self) { lua_pushinteger(lua, self.hp); },
     [](lua_State* lua, Entity& self) {
       self.AddHp(ChangeTo(NumberAt(lua, 3), self.hp, self.spare_hp));
     }},
    {"score", "integer", [](lua_State* lua, Entity& self) { lua_pushinteger(lua, self.score); },
     [](lua_State* lua, Entity& self) {
       self.AddScore(ChangeTo(NumberAt(lua, 3), self.score, self.spare_score));
     }},
    {"owner", "Entity?",
     [](lua_State* lua, Entity& self) { Binding::Push(lua, self.room().Find(self.owner)); }},
    {"attacker", "Entity?",
     [](lua_State* lua, Entity& self) { Binding::Push(lua, self.room().Find(self.attacker)); }},
    {"target", "Entity?", PushTarget},
});

constexpr std::array kEntityMethods = std::to_array<EntityMethod>({
    {"act", "fun(self: Entity, action: string, keys: table?): boolean", Callable<ActByName>},
    {"in_state", "fun(self: Entity, state: string): boolean", Callable<InState>},
    {"ready", "fun(self: Entity, cooldown: string): boolean", Callable<IsReady>},
    {"is", "fun(self: Entity, group: string): boolean", Callable<IsInGroup>},
    {"find", "fun(self: Entity, group: string, radius: number?): Entity[]", Callable<FindGroup>},
    {"place", "fun(self: Entity, x: number, y: number)", Callable<PlaceAt>},
    {"send", "fun(self: Entity, name: string, value: any): boolean", Callable<SendToPlayer>},
});

}  // namespace

std::span<const EntityField> EntityFields() { return kEntityFields; }
std::span<const EntityMethod> EntityMethods() { return kEntityMethods; }

}  // namespace statecraft
