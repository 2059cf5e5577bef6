#pragma once

#include "shared/machine_compiler/registry.h"

namespace statecraft {

/// A Scope in which actions and C++ states can be named too.
struct MachineScope : Scope {
  const Vocabulary& vocabulary;
};

/// Compiles the action that the `do` key of `table` names. The caller finishes the table.
const Action* CompileAction(Table& table, MachineScope& scope, std::optional<Slot> began);

/// Compiles a list of actions. Their runs begin when the state in scope is entered.
Hook CompileHook(const Field& list, MachineScope& scope);

}  // namespace statecraft
