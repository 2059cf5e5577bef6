#include "shared/character/local_words.h"

namespace statecraft {

CharacterRegistry LocalWords() {
  CharacterRegistry registry;
  AddLocalSenses(registry);
  AddLocalActions(registry);
  AddBodyActions(registry);
  registry.SetLocalities(Locality::kLocal);
  for (const Vocabulary::ActionEntry& action : registry.actions()) registry.MarkLocal(action.name);
  return registry;
}

}  // namespace statecraft
