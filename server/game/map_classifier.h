#pragma once

#include <vector>

#include "server/game/game.h"
#include "server/game/map_selectors.h"
#include "shared/collision/solid.h"

namespace statecraft {

/// What the rules make of each object and tile of a map.
struct ClassifiedMap {
  /// An object or a cell that makes an entity or marks a start.
  struct Marker {
    const Kind* kind = nullptr;
    const Labels* labels = nullptr;
    /// Null for a cell.
    const MapObject* object = nullptr;
    Box bounds;
  };

  std::vector<Solid> solids;
  std::vector<Marker> markers;
};

/// Reports a map with no start, a side-view one with nothing solid, and outlines that cross.
ClassifiedMap ClassifyMap(const TileMap& map, const MapRules& rules, const Game& game,
                          Problems& problems);

}  // namespace statecraft
