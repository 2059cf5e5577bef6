#include "server/world/map_compiler.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "server/behaviour/parameters.h"
#include "server/behaviour/scope.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr size_t kMostSpawns = 100'000;
constexpr size_t kMostSolids = 1'000'000;
constexpr float kLargestAreaWithPaths = 2048 * 2048;
// The open space above and below a side-view map.
constexpr float kSky = 64;
constexpr float kPit = 8;

// The first object of each name.
std::vector<const MapObject*> NamedObjects(const TileMap& source) {
  std::vector<const MapObject*> named;
  std::set<std::string> seen;
  for (const MapObject& object : source.objects) {
    if (!object.name.empty() && seen.insert(Fold(object.name)).second) named.push_back(&object);
  }
  return named;
}

class MapCompiler {
 public:
  MapCompiler(const TileMap& source, const Game& game, Problems& problems)
      : source_(source), game_(game), problems_(problems), kind_names_(NamesOf(game.kinds)) {
    map_.size = {static_cast<float>(source.width), static_cast<float>(source.height)};
    for (const Kind& kind : game.kinds) kinds_[Fold(kind.name)] = &kind;
    if (game.player != nullptr) kinds_["player"] = game.player;
    for (const MapObject* object : NamedObjects(source)) {
      map_.places.push_back(FeetOf(*object));
      by_name_[Fold(object->name)] = object;
    }
    for (const MapObject& object : source.objects) by_id_[object.id] = &object;
  }

  Map Compile() {
    const size_t errors = problems_.errors();
    BuildLevel();
    for (const MapObject& object : source_.objects) AddSpawn(object);
    if (map_.starts.empty() && game_.player != nullptr) {
      problems_.Error(source_.place, "the map has no start; add a point whose class is 'player'");
    }
    if (map_.spawns.size() > kMostSpawns) {
      problems_.Error(source_.place, fmt::format("a map has at most {} entities", kMostSpawns));
    }
    if (problems_.errors() == errors) BuildNavGrids();
    return std::move(map_);
  }

 private:
  Vec2 FeetOf(const MapObject& object) const {
    const Vec2 centre = object.bounds.Centre();
    return {centre.x, game_.top_down ? centre.y : object.bounds.low.y};
  }

  void BuildLevel() {
    std::vector<Solid> solids;
    bool any_layer = false;
    for (const TileLayer& layer : source_.tile_layers) {
      const Field properties(layer.properties, problems_);
      if (!properties["solid"].Flag(Fold(Trim(layer.name)) == "collision")) continue;
      any_layer = true;
      const float height = game_.top_down && properties["height"]
                               ? static_cast<float>(properties["height"].Number(1, {0.01, 1000}))
                               : kFullHeight;
      const std::vector<Box> boxes = MergeCells(layer.cells, source_.width, source_.height);
      if (solids.size() + boxes.size() > kMostSolids) {
        return problems_.Error(layer.place,
                               fmt::format("a map has at most {} solid pieces", kMostSolids));
      }
      for (const Box& box : boxes) solids.push_back(Solid::FromBox(box, height));
    }
    if (!any_layer && !game_.top_down) {
      problems_.Error(source_.place,
                      fmt::format("nothing is solid; call a tile layer 'collision' (there are: {})",
                                  fmt::join(NamesOf(source_.tile_layers), ", ")));
    }
    const Box limits =
        game_.top_down ? Box{{}, map_.size} : Box{{0, -kPit}, map_.size + Vec2{0, kSky}};
    map_.level = std::make_unique<const Level>(limits, solids);
  }

  void AddSpawn(const MapObject& object) {
    const std::string& type = object.type.empty() ? object.name : object.type;
    const auto found = kinds_.find(Fold(Trim(type)));
    if (found == kinds_.end()) {
      // Maps hold objects for other purposes, so only a near miss is worth a word.
      if (!object.type.empty() && missed_.insert(type).second &&
          NearestName(type, kind_names_) != nullptr) {
        problems_.Warn(object.place, UnknownName("kind", type, kind_names_));
      }
      return;
    }
    const Kind& kind = *found->second;
    Spawn spawn{.kind = &kind, .feet = FeetOf(object)};
    const Vec2 size = object.bounds.Size();
    if (kind.mover.type == MoverDefinition::Type::kFixed && size.x > 0 && size.y > 0)
      spawn.size = size;
    if (!Box{{}, map_.size}.Grown({1, 1}).Contains(spawn.feet)) {
      problems_.Error(object.place,
                      fmt::format("object {} ({}) is outside the map", object.id, type));
    }
    for (const Field& property : Field(object.properties, problems_).Members())
      ReadProperty(property, spawn);
    (&kind == game_.player ? map_.starts : map_.spawns).push_back(std::move(spawn));
  }

  void ReadProperty(const Field& property, Spawn& spawn) {
    static const std::vector<std::string> facings = {"right", "up", "left", "down"};
    constexpr std::array<Vec2, 4> kHeadings = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    const std::string& key = property.node().key;
    const Behaviour& behaviour = spawn.kind->behaviour;
    if (const Parameter* parameter = behaviour.FindParameter(key)) {
      spawn.overrides.emplace_back(parameter, ReadParameterValue(property, *parameter));
    } else if (key == "facing") {
      spawn.heading = kHeadings[property.Choice("facing", facings).value_or(0)];
    } else if (key == "team") {
      spawn.team = property.Choice("team", game_.teams);
    } else if (key == "destination") {
      spawn.destination = ReadDestination(property);
    } else if (const auto names = NamesOf(behaviour.parameters);
               NearestName(key, names) != nullptr) {
      problems_.Warn(property.place(), UnknownName("parameter", property.name(), names));
    }
  }

  // An object's name, or its id as Tiled stores a reference.
  std::optional<Vec2> ReadDestination(const Field& property) {
    if (property.Is(Node::Type::kNumber)) {
      const int id = property.Whole(0);
      if (const auto found = by_id_.find(id); found != by_id_.end()) return FeetOf(*found->second);
      if (id != 0) property.Expected("the id of an object");
    } else if (const auto found = by_name_.find(Fold(Trim(property.Text())));
               found != by_name_.end()) {
      return FeetOf(*found->second);
    } else {
      property.Error(UnknownName("object", property.Text(), PlaceNames(source_)));
    }
    return std::nullopt;
  }

  void BuildNavGrids() {
    std::map<std::array<float, 3>, std::shared_ptr<const NavGrid>> grids;
    map_.nav_grids.resize(game_.kinds.size());
    for (const Kind& kind : game_.kinds) {
      if (!kind.needs_paths || kind.mover.type > MoverDefinition::Type::kFlying) continue;
      if (map_.size.x * map_.size.y > kLargestAreaWithPaths) {
        return problems_.Error(
            source_.place, fmt::format("'{}' finds paths, which needs a map of at most {} tiles",
                                       kind.name, kLargestAreaWithPaths));
      }
      const float z = AltitudeOf(kind.mover, 0);
      std::shared_ptr<const NavGrid>& grid = grids[{kind.size.x, kind.size.y, z}];
      if (!grid) grid = std::make_shared<const NavGrid>(*map_.level, map_.size, kind.size, z);
      map_.nav_grids[kind.index] = grid;
    }
  }

  const TileMap& source_;
  const Game& game_;
  Problems& problems_;
  std::vector<std::string> kind_names_;
  std::map<std::string, const Kind*> kinds_;
  std::map<std::string, const MapObject*> by_name_;
  std::map<int, const MapObject*> by_id_;
  std::set<std::string> missed_;
  Map map_;
};

}  // namespace

std::vector<std::string> PlaceNames(const TileMap& source) {
  std::vector<std::string> names;
  for (const MapObject* object : NamedObjects(source)) names.push_back(object->name);
  return names;
}

Map CompileMap(const TileMap& source, const Game& game, Problems& problems) {
  return MapCompiler(source, game, problems).Compile();
}

}  // namespace statecraft
