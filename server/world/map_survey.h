#pragma once

#include <vector>

#include "server/physics/solid.h"
#include "server/world/map_selectors.h"

namespace statecraft {

struct Game;
struct Kind;

/// What the rules make of each object and tile of a map.
struct MapSurvey {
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
MapSurvey SurveyMap(const TileMap& map, const MapRules& rules, const Game& game,
                    Problems& problems);

}  // namespace statecraft
