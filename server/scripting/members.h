// What an entity has in a script, beside its parameters and the registry's actions and senses.
#pragma once

#include <span>

#include "server/scripting/binding.h"

namespace statecraft {

struct EntityField {
  const char* name;
  /// For the language server.
  const char* type;
  void (*push)(lua_State* lua, Entity& self);
  /// Takes the value at 3. Null if it is read-only.
  void (*assign)(lua_State* lua, Entity& self) = nullptr;
};

struct EntityMethod {
  const char* name;
  const char* type;
  int (*call)(lua_State* lua);
};

std::span<const EntityField> EntityFields();
std::span<const EntityMethod> EntityMethods();

}  // namespace statecraft
