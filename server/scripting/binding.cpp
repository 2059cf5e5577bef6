#include "server/scripting/binding.h"

#include <algorithm>

#include "server/lua/functions.h"
#include "server/lua/values.h"
#include "server/scripting/members.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

// What a field's name means for a kind. It is kept in a Lua table, as an integer.
struct Member {
  enum class Type : uint8_t { kParameter, kField, kSense, kLacked };
  // What another kind's parameter reads as.
  enum Lacked : uint8_t { kNumber, kFlag, kContent };

  Type type;
  size_t index;

  void Push(lua_State* lua) const {
    lua_pushinteger(lua, static_cast<lua_Integer>(index << 2 | std::to_underlying(type)));
  }
  static Member OnTop(lua_State* lua) {
    const auto packed = static_cast<size_t>(lua_tointeger(lua, -1));
    return {static_cast<Type>(packed & 3), packed >> 2};
  }
};

constexpr int64_t kWorkToLookUp = 100;
constexpr int64_t kWorkToSense = 10;

EntityRef RefIn(uintptr_t handle) {
  return {static_cast<uint32_t>(handle) >> 1, static_cast<uint32_t>(handle >> 32)};
}

const Vocabulary& VocabularyOf(const Entity& entity) {
  return entity.room().game().scripts->vocabulary;
}

void PushSensed(lua_State* lua, const SenseEntry& sense, Entity& self, size_t argument) {
  Sandbox::Of(lua).Charge(kWorkToSense);
  const double value = sense.read(self, static_cast<int>(argument));
  if (sense.type == ValueType::kNumber) return PushNumber(lua, value);
  lua_pushboolean(lua, value != 0 ? 1 : 0);
}

// The upvalue of each of these two is an index into the vocabulary.
int CallSense(lua_State* lua) {
  Entity& self = Binding::Of(lua).EntityAt(lua, 1);
  const SenseEntry& sense = VocabularyOf(self).senses()[lua_tointeger(lua, lua_upvalueindex(1))];
  for (const Feature feature : sense.needs) RequireFeature(*self.kind, feature);
  PushSensed(lua, sense, self, Binding::Of(lua).NameAt(lua, *self.kind, sense.takes));
  return 1;
}

int CallAction(lua_State* lua) {
  return Binding::Of(lua).Act(lua, lua_tointeger(lua, lua_upvalueindex(1)), 2);
}

template <typename Things>
std::optional<size_t> Among(const Things& things, const std::string& name) {
  const auto found = std::ranges::find_if(things, [&](const auto& it) { return name == it.name; });
  return found != things.end() ? std::optional<size_t>(found - things.begin()) : std::nullopt;
}

bool Lists(const NameLists& names, std::string_view sort, std::string_view name) {
  const auto list = names.find(sort);
  return list != names.end() && FindName(list->second, name);
}

std::vector<std::string> MemberNames(const Kind& kind, const Vocabulary& vocabulary) {
  std::vector<std::string> names = NamesOf(kind.behaviour.parameters);
  for (const EntityField& it : EntityFields()) names.emplace_back(it.name);
  for (const EntityMethod& it : EntityMethods()) names.emplace_back(it.name);
  names.append_range(NamesOf(vocabulary.senses()));
  names.append_range(NamesOf(vocabulary.actions()));
  return names;
}

}  // namespace

void Binding::Push(lua_State* lua, const Entity* entity) {
  if (entity == nullptr) return lua_pushnil(lua);
  PushHandle(lua, entity->kind->is_room
                      ? Sandbox::kRoomHandle
                      : uintptr_t{entity->id} << 32 | uintptr_t{entity->slot} << 1 | 1);
}

Entity* Binding::Find(uintptr_t handle) {
  return handle == Sandbox::kRoomHandle ? world_.own() : world_.Find(RefIn(handle));
}

Entity& Binding::EntityAt(lua_State* lua, int index) {
  const uintptr_t handle = HandleAt(lua, index);
  if (Entity* entity = Find(handle)) return *entity;
  throw ScriptError(
      handle == 0 ? "an entity is needed here; call its methods with a colon, as in self:stop()"
      : handle == Sandbox::kRoomHandle ? "the room has no machine; add kinds/room.toml"
                                       : "this entity has gone; its field 'present' says so");
}

void Binding::RequireWritable() const {
  if (read_only_)
    throw ScriptError(
        "a condition can only look; it cannot change anything, or draw a random number");
}

Entity& Binding::EntityToChange(lua_State* lua, int index) {
  RequireWritable();
  Entity& entity = EntityAt(lua, index);
  Sandbox::Of(lua).Charge(std::ssize(entity.values) / 16);
  transaction_.Remember(entity);
  return entity;
}

Random& Binding::random() {
  RequireWritable();
  return world_.random();
}

std::string Binding::Describe(uintptr_t handle) {
  const Entity* entity = Find(handle);
  return entity != nullptr ? Format("{} {}", entity->kind->name, entity->id)
                           : "an entity that has gone";
}

void Binding::PushMember(lua_State* lua, const Kind& kind) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &kind) == LUA_TNIL) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &kind);
  }
  const int members = lua_gettop(lua);
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, members) != LUA_TNIL) return;
  if (lua_type(lua, 2) != LUA_TSTRING) throw ScriptError("an entity's fields have names");
  Sandbox::Of(lua).Charge(kWorkToLookUp);
  PushNewMember(lua, kind, TextArgument(lua, 2));
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, members);
}

void Binding::PushNewMember(lua_State* lua, const Kind& kind, std::string_view name) {
  using enum Member::Type;
  const Scripts& scripts = *world_.game().scripts;
  const std::string key = Fold(name);
  const auto push_closure = [&](lua_CFunction function, size_t index) {
    lua_pushinteger(lua, static_cast<lua_Integer>(index));
    lua_pushcclosure(lua, function, 1);
  };
  const std::vector<Parameter>& parameters = kind.behaviour.parameters;
  if (const auto own = std::ranges::find(parameters, key, &Parameter::key);
      own != parameters.end() && own->type != Parameter::Type::kCooldown)
    return Member{kParameter, static_cast<size_t>(own - parameters.begin())}.Push(lua);
  if (const auto field = Among(EntityFields(), key)) return Member{kField, *field}.Push(lua);
  if (const auto method = Among(EntityMethods(), key))
    return lua_pushcfunction(lua, EntityMethods()[*method].call);
  if (const auto index = key != "call" ? Among(scripts.vocabulary.senses(), key) : std::nullopt) {
    const SenseEntry& sense = scripts.vocabulary.senses()[*index];
    if (!sense.takes.empty()) return push_closure(Callable<CallSense>, *index);
    for (const Feature feature : sense.needs) RequireFeature(kind, feature);
    return Member{kSense, *index}.Push(lua);
  }
  if (const auto action = Among(scripts.vocabulary.actions(), key))
    return push_closure(Callable<CallAction>, *action);
  if (Lists(scripts.names, "flag", key)) return Member{kLacked, Member::kFlag}.Push(lua);
  if (Lists(scripts.names, "parameter", key)) return Member{kLacked, Member::kNumber}.Push(lua);
  if (Lists(scripts.names, "content", key)) return Member{kLacked, Member::kContent}.Push(lua);
  Sandbox::Of(lua).Charge(5 * kWorkToLookUp);
  throw ScriptError(
      UnknownName("field", name.substr(0, 64), MemberNames(kind, scripts.vocabulary)));
}

void Binding::Index(lua_State* lua) {
  Entity* self = Find(HandleAt(lua, 1));
  if (self == nullptr && TextArgument(lua, 2) == "present") return lua_pushboolean(lua, 0);
  if (self == nullptr) self = &EntityAt(lua, 1);
  PushMember(lua, *self->kind);
  if (lua_isfunction(lua, -1)) return;
  const auto [type, index] = Member::OnTop(lua);
  if (type == Member::Type::kField) return EntityFields()[index].push(lua, *self);
  if (type == Member::Type::kSense)
    return PushSensed(lua, VocabularyOf(*self).senses()[index], *self, 0);
  if (type == Member::Type::kLacked) {
    if (index == Member::kNumber) return lua_pushinteger(lua, 0);
    return index == Member::kFlag ? lua_pushboolean(lua, 0) : lua_pushnil(lua);
  }
  const Parameter& parameter = self->behaviour->parameters[index];
  switch (parameter.type) {
    case Parameter::Type::kTable:
      return transaction_.PushTable(lua, *self, parameter);
    case Parameter::Type::kText:
      return PushText(lua, self->Read(parameter).text());
    case Parameter::Type::kBool:
    case Parameter::Type::kTrigger:
      return lua_pushboolean(lua, self->values[parameter.slot] != 0 ? 1 : 0);
    default:
      return PushNumber(lua, self->values[parameter.slot]);
  }
}

void Binding::Assign(lua_State* lua) {
  Entity& self = EntityToChange(lua, 1);
  PushMember(lua, *self.kind);
  const auto [type, index] =
      lua_isfunction(lua, -1) ? Member{Member::Type::kSense, 0} : Member::OnTop(lua);
  if (type == Member::Type::kParameter)
    return Write(lua, self, self.behaviour->parameters[index], 3);
  if (type == Member::Type::kField && EntityFields()[index].assign != nullptr)
    return EntityFields()[index].assign(lua, self);
  throw ScriptError(
      type == Member::Type::kLacked
          ? Format("'{}' has no parameter '{}'", self.kind->name, TextArgument(lua, 2))
          : Format("'{}' is read-only", TextArgument(lua, 2)));
}

void Binding::Write(lua_State* lua, Entity& entity, const Parameter& parameter, int index) {
  using enum Parameter::Type;
  const int wanted = parameter.type == kTable                                ? LUA_TTABLE
                     : parameter.type == kText                               ? LUA_TSTRING
                     : parameter.type == kBool || parameter.type == kTrigger ? LUA_TBOOLEAN
                                                                             : LUA_TNUMBER;
  const Value* data = wanted == LUA_TTABLE ? DataAt(lua, index) : nullptr;
  if (lua_type(lua, index) != wanted && data == nullptr)
    throw ScriptError(Format("'{}' takes a {}, not {}", parameter.name, lua_typename(lua, wanted),
                             HandleAt(lua, index) != 0 ? "an entity" : luaL_typename(lua, index)));
  if (wanted == LUA_TNUMBER) return parameter.Set(entity, NumberAt(lua, index));
  if (wanted == LUA_TBOOLEAN) return parameter.Set(entity, lua_toboolean(lua, index));
  if (wanted == LUA_TSTRING)
    return transaction_.WriteContent(entity, parameter, ValueAt(lua, index));
  if (data != nullptr) {
    PushValue(lua, *data);
  } else {
    lua_pushvalue(lua, index);
  }
  transaction_.ReplaceTable(lua, entity, parameter);
}

int Binding::Act(lua_State* lua, size_t action, int keys) {
  Entity& self = EntityToChange(lua, 1);
  if (VocabularyOf(self).actions()[action].name == "call")
    throw ScriptError("a script calls its functions directly");
  static const Value none = Value::Table({});
  const std::optional<Value> given =
      lua_isnoneornil(lua, keys) ? std::nullopt : std::optional(ValueAt(lua, keys));
  if (given && given->type() != Value::Type::kTable)
    throw ScriptError("an action takes a table of its keys, as in self:heal{ amount = 5 }");
  if (const Value* parameters = given ? given->Find("params") : nullptr)
    transaction_.Claim(parameters->bytes());
  const Status status = actions_.Run(Sandbox::Of(lua), self, action, given ? *given : none);
  transaction_.DropReplacedTables(lua);
  lua_pushboolean(lua, status != Status::kFailure ? 1 : 0);
  return 1;
}

size_t Binding::NameAt(lua_State* lua, const Kind& kind, const std::string& sort) {
  constexpr size_t kMostRemembered = 1024;
  const std::string_view name = TextArgument(lua, 2).substr(0, 200);
  Sandbox::Of(lua).Charge(kWorkToSense);
  std::string key = sort + ':' + std::to_string(kind.index) + ':';
  key += name;
  if (const auto found = name_indices_.find(key); found != name_indices_.end())
    return found->second;
  if (name_indices_.size() == kMostRemembered) name_indices_.clear();
  Sandbox::Of(lua).Charge(kWorkToLookUp);
  const Scripts& scripts = *world_.game().scripts;
  if (sort == "state") {
    // As in a question about others, a state that only other kinds have is false.
    const auto has = [&](const Kind& it) { return it.behaviour.FindState(name).has_value(); };
    const std::optional<StateRef> state = kind.behaviour.FindState(name);
    if (!state && std::ranges::none_of(world_.game().kinds, has))
      throw ScriptError(Format("no kind has the state '{}'", name));
    return name_indices_[key] = state ? size_t{state->layer} << 16 | state->state : SIZE_MAX;
  }
  const NameLists& lists = kind.scripts->names.contains(sort) ? kind.scripts->names : scripts.names;
  const std::vector<std::string> names = sort == "action" ? NamesOf(scripts.vocabulary.actions())
                                         : lists.contains(sort) ? lists.at(sort)
                                                                : std::vector<std::string>();
  const std::optional<size_t> index = FindName(names, name);
  if (!index) throw ScriptError(UnknownName(sort, name, names));
  return name_indices_[key] = *index;
}

}  // namespace statecraft
