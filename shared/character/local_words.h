// The senses and actions that concern only a character itself, its input and what is solid around
// it.
#pragma once

#include "shared/character/character.h"
#include "shared/machine_compiler/registry.h"

namespace statecraft {

using CharacterRegistry = RegistryOf<Character>;

/// All of them, marked as local.
CharacterRegistry LocalWords();

void AddLocalSenses(CharacterRegistry& registry);
void AddLocalActions(CharacterRegistry& registry);
void AddBodyActions(CharacterRegistry& registry);

}  // namespace statecraft
