// The parameters that outlive a character.
#pragma once

#include "server/world/entity.h"
#include "shared/base/named_values.h"

namespace statecraft {

/// What goes from one character to the next, whatever their kinds and maps.
struct KeptValues {
  NamedValues kept;
  /// With what the store had, even under names that the game no longer uses.
  NamedValues saved;
  int32_t score = 0;

  void TakeFrom(const Entity& entity);
  void GiveTo(Entity& entity) const;
  /// The saved values that are not what `stored` would give. `character` may be null.
  NamedValues Unsaved(const Entity* character, const NamedValues& stored) const;
};

}  // namespace statecraft
