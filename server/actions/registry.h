#pragma once

#include "server/world/entity.h"
#include "shared/machine/runner.h"
#include "shared/machine_compiler/registry.h"

namespace statecraft {

/// The actions, senses and states that a server's games can name.
using Registry = RegistryOf<Entity>;
using CustomState = StateOf<Entity>;

/// A registry with everything that is built in. Add to it, and pass it to LoadGame.
Registry BuiltIns();

}  // namespace statecraft
