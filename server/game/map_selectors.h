#pragma once

// Which parts of somebody's map are what. No convention dominates, so the common spellings are
// known by default and game.toml can say otherwise.

#include <map>
#include <string>
#include <vector>

#include "server/content/tile_map.h"
#include "shared/data/field.h"

namespace statecraft {

/// A name without its letter case, spaces, hyphens and underscores.
std::string Plain(std::string_view name);

/// An object, or a tile in a layer, with its names ready to compare.
class Candidate {
 public:
  Candidate(const MapLayer& layer, const Labels& item);

  /// Its own property, or else its layer's. `key` is Plain.
  const Node* Property(std::string_view key) const;

  std::string layer_name;
  std::string layer_path;
  std::string layer_type;
  std::string type;
  std::string name;

 private:
  std::vector<std::pair<std::string, const Node*>> properties_;
};

/// Each list that is not empty must have a match. All are Plain.
struct Selector {
  std::vector<std::string> layers;
  std::vector<std::string> types;
  std::vector<std::string> names;
  /// "name", which must be true, or "name=value".
  std::vector<std::string> properties;
  /// Where it was written, if it was.
  std::optional<Place> place;

  bool Matches(const Candidate& it) const;
};

/// Any of them may match.
using Selection = std::vector<Selector>;

/// The table `select` of game.toml. A part that is absent is found by the default spellings.
struct MapRules {
  std::optional<Selection> solid;
  std::optional<Selection> one_way;
  std::optional<Selection> ladder;
  std::optional<Selection> low;
  std::optional<Selection> start;
  /// By the kind's index.
  std::map<size_t, Selection> kinds;
  /// Starts that are given as positions.
  std::vector<Vec2> start_points;

  /// The game has several maps, so a selector may well find nothing in one of them.
  bool shared = false;

  static MapRules Read(Table& settings, std::span<const std::string> kind_names);
};

/// The usual spellings. Where there are several selections, the first that finds anything is used.
Selection UsualOneWays();
Selection UsualLadders();
Selection UsualSolids(bool top_down);
Selection UsualSolidLayers(bool top_down);
Selection UsualStarts();
Selection UsualStartLayers();

/// Whether a property says that it is not solid, whatever its layer is called.
bool MarkedNotSolid(const Candidate& candidate);

}  // namespace statecraft
