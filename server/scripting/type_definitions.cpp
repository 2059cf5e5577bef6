#include "server/scripting/type_definitions.h"

#include <set>

#include "server/scripting/members.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

constexpr const char* kHandlerTypes = R"lua(
---@class Hit
---@field damage number
---@field from Entity whoever is behind it: for a projectile, who fired it
---@field by Entity what struck
---@field to Entity
---@field [string] any

---@class Command
---@field name string
---@field argument any
---@field from Entity

---@class Script
---@field on_spawn? fun(self: Entity)
---@field on_strike? fun(self: Entity, hit: Hit): false?
---@field on_hit? fun(self: Entity, hit: Hit): false?
---@field on_death? fun(self: Entity, killer: Entity?)
---@field on_kill? fun(self: Entity, victim: Entity)
---@field on_touch? fun(self: Entity, other: Entity)
---@field on_command? fun(self: Entity, command: Command): string|false|nil
---@field [string] fun(self: Entity): any

---@type Entity
room = nil

---@type table<string, any>
data = nil
)lua";

// By Parameter::Type.
constexpr std::array kLuaTypes = {"boolean", "number", "number", "boolean", "", "string", "table"};

// It learns the keys by compiling the action with none.
std::string KeysOf(const Vocabulary::ActionEntry& action, const Scripts& scripts) {
  Problems problems;
  const Node node{.type = Node::Type::kTable, .place = problems.StartOf("")};
  Table table(Field(node, problems));
  Behaviour behaviour;
  SharedNames shared_names;
  Scope scope{scripts.vocabulary.senses(), behaviour, shared_names, scripts.names};
  Action unused;
  Arguments arguments(table, scope, unused, std::nullopt);
  action.make(arguments);
  std::vector<std::string> keys;
  for (const std::string& key : problems.known_keys()) {
    if (key != "do") keys.push_back(key + "?: any");
  }
  return keys.empty() ? "" : Format(", keys: {{ {} }}?", Join(keys, ", "));
}

}  // namespace

std::string TypeDefinitions(const Game& game) {
  std::string text = "---@meta\n-- Made by 'statecraft-server types'.\n\n---@class Entity\n";
  // In the order in which they hide each other.
  std::set<std::string> taken = {"call"};
  const auto add = [&](const std::string& name, const std::string& type) {
    if (taken.insert(Fold(name)).second) text += Format("---@field {} {}\n", name, type);
  };
  for (const Kind& kind : game.kinds) {
    for (const Parameter& it : kind.behaviour.parameters) {
      if (it.type != Parameter::Type::kCooldown && !it.name.contains('.'))
        add(it.name, kLuaTypes[std::to_underlying(it.type)]);
    }
  }
  for (const EntityField& it : EntityFields()) add(it.name, it.type);
  for (const EntityMethod& it : EntityMethods()) add(it.name, it.type);
  for (const SenseEntry& it : game.scripts->vocabulary.senses()) {
    const std::string type = it.type == ValueType::kBool ? "boolean" : "number";
    add(it.name, it.takes.empty() ? type : "fun(self: Entity, name: string): " + type);
  }
  for (const Vocabulary::ActionEntry& it : game.scripts->vocabulary.actions())
    add(it.name, Format("fun(self: Entity{}): boolean", KeysOf(it, *game.scripts)));
  return text + kHandlerTypes;
}

}  // namespace statecraft
