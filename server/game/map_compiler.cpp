#include "server/game/map_compiler.h"

#include <map>
#include <set>

#include "server/game/map_classifier.h"
#include "server/game/tile_properties.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/scope.h"
#include "shared/machine_compiler/parameters.h"

namespace statecraft {
namespace {

constexpr float kLargestAreaWithPaths = 2048 * 2048;
// The open space above and below a side-view map.
constexpr float kSky = 64;
constexpr float kPit = 8;

// The first object of each name.
std::vector<const MapObject*> NamedObjects(const TileMap& source) {
  std::vector<const MapObject*> named;
  std::set<std::string> seen;
  for (const MapLayer& layer : source.layers) {
    for (const MapObject& object : layer.objects) {
      if (!object.name.empty() && seen.insert(Fold(object.name)).second) named.push_back(&object);
    }
  }
  return named;
}

std::shared_ptr<const Waypoints> WaypointsAlong(const MapObject& object) {
  Waypoints waypoints{.closed = object.shape == MapObject::Shape::kArea};
  for (const Vec2 point : object.outline) waypoints.points.push_back(point - object.outline[0]);
  return std::make_shared<const Waypoints>(std::move(waypoints));
}

class MapCompiler {
 public:
  MapCompiler(std::shared_ptr<const TileMap> source, const Game& game, const NameLists& names,
              Problems& problems)
      : source_(*source), game_(game), names_(names), problems_(problems) {
    map_.source = std::move(source);
    map_.size = {static_cast<float>(source_.width), static_cast<float>(source_.height)};
    std::map<std::string, size_t> places;
    for (const std::string& name : game.places) places.emplace(Fold(name), places.size());
    map_.places.resize(places.size());
    for (const MapLayer& layer : source_.layers) {
      for (const MapObject& object : layer.objects) {
        by_id_[object.id] = &object;
        if (object.name.empty()) continue;
        const std::string key = Fold(object.name);
        by_name_.emplace(key, &object);
        map_.places[places.at(key)].push_back(FeetOf(object.bounds));
      }
    }
  }

  Map Compile(const MapRules& rules) {
    ClassifiedMap classified = ClassifyMap(source_, rules, game_, problems_);
    const Box limits =
        game_.top_down ? Box{{}, map_.size} : Box{{0, -kPit}, map_.size + Vec2{0, kSky}};
    map_.level = std::make_unique<const Level>(limits, std::move(classified.solids));
    if (std::ranges::any_of(game_.kinds, [](const Kind& it) { return it.mover.loose(); }))
      map_.solid_index = std::make_unique<const SolidIndex>(*map_.level);
    for (const ClassifiedMap::Marker& marker : classified.markers) AddSpawn(marker);
    for (const Vec2 feet : rules.start_points) map_.starts.push_back({game_.player, feet});
    CheckSizeForPaths();
    map_.tile_values = TileValuesOf(source_, names_.at("tile property"));
    return std::move(map_);
  }

 private:
  Vec2 FeetOf(const Box& bounds) const {
    const Vec2 centre = bounds.Centre();
    return {centre.x, game_.top_down ? centre.y : bounds.low.y};
  }

  void AddSpawn(const ClassifiedMap::Marker& marker) {
    const Kind& kind = *marker.kind;
    // Maps often have rectangles of the class "room", for other purposes.
    if (kind.is_room) return;
    Spawn spawn{.kind = &kind, .feet = FeetOf(marker.bounds)};
    const Vec2 size = marker.bounds.Size();
    const bool sized = !kind.mover.collides() && kind.mover.type != MoverDefinition::Type::kGhost;
    if (marker.object != nullptr && marker.object->shape == MapObject::Shape::kLine) {
      spawn.feet = marker.object->outline[0];
      spawn.waypoints = WaypointsAlong(*marker.object);
    } else if (sized && size.x > 0 && size.y > 0) {
      spawn.size = Box{{0.05F, 0.05F}, {8192, 8192}}.Clamp(size);
    }
    if (marker.object != nullptr) map_.spawning_objects.insert(marker.object);
    if (!Box{{}, map_.size}.Grown({1, 1}).Contains(spawn.feet)) {
      problems_.Warn(marker.labels->place,
                     Format("this {} is outside the map, and is moved to its edge", kind.name));
    }
    for (const Field& property : Field(marker.labels->properties, problems_).Members())
      ReadProperty(property, spawn);
    if (kind.is_door) {
      const Field properties(marker.labels->properties, problems_);
      spawn.exit = ReadEntrance(properties["map"], properties["entrance"], names_);
      if (!properties["map"])
        problems_.Error(
            marker.labels->place,
            Format("this {} needs the property 'map', to say where it leads", kind.name));
    }
    if (kind.is_portal && !Field(marker.labels->properties, problems_)["destination"])
      problems_.Warn(
          marker.labels->place,
          Format("this {} has no property 'destination', so it teleports nobody", kind.name));
    if (spawn.destination && !spawn.waypoints) {
      spawn.waypoints =
          std::make_shared<const Waypoints>(Waypoints{{{}, *spawn.destination - spawn.feet}});
    }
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
      if (const MapObject* object = ReadReference(property))
        spawn.destination = FeetOf(object->bounds);
    } else if (key == "path") {
      if (const MapObject* object = ReadReference(property))
        spawn.waypoints = WaypointsAlong(*object);
    } else if (const auto names = NamesOf(behaviour.parameters); IsSlipFor(key, names)) {
      problems_.Warn(property.place(), UnknownName("parameter", property.name(), names));
    }
  }

  // An object's name, or its id as Tiled stores a reference.
  const MapObject* ReadReference(const Field& property) {
    if (property.Is(Node::Type::kNumber)) {
      const int id = property.Whole(0);
      if (const auto found = by_id_.find(id); id != 0 && found != by_id_.end())
        return found->second;
      if (id != 0) property.Expected("the id of an object");
    } else if (const auto found = by_name_.find(Fold(Trim(property.Text())));
               found != by_name_.end()) {
      return found->second;
    } else {
      property.Error(UnknownName("object", property.Text(), PlaceNames(source_)));
    }
    return nullptr;
  }

  void CheckSizeForPaths() {
    const auto kind = std::ranges::find_if(
        game_.kinds, [](const Kind& it) { return it.needs_paths && it.mover.collides(); });
    if (kind == game_.kinds.end() || map_.size.x * map_.size.y <= kLargestAreaWithPaths) return;
    problems_.Error(source_.place, Format("'{}' finds paths, which needs a map of at most {} tiles",
                                          kind->name, kLargestAreaWithPaths));
  }

  const TileMap& source_;
  const Game& game_;
  const NameLists& names_;
  Problems& problems_;
  std::map<std::string, const MapObject*> by_name_;
  std::map<int, const MapObject*> by_id_;
  Map map_;
};

}  // namespace

std::vector<std::string> PlaceNames(const TileMap& source) {
  std::vector<std::string> names;
  for (const MapObject* object : NamedObjects(source)) names.push_back(object->name);
  return names;
}

std::optional<Entrance> ReadEntrance(const Field& map, const Field& place, const NameLists& names) {
  const std::optional<size_t> index = map.Choice("map", names.at("map"));
  if (!index) return std::nullopt;
  const std::string sort = ObjectsOf(names.at("map")[*index]);
  const std::optional<size_t> object = place.Choice(sort, names.at(sort));
  return Entrance{*index,
                  object ? FindName(names.at("object"), names.at(sort)[*object]) : std::nullopt};
}

Map CompileMap(std::shared_ptr<const TileMap> source, const MapRules& rules, const Game& game,
               const NameLists& names, Problems& problems) {
  return MapCompiler(std::move(source), game, names, problems).Compile(rules);
}

}  // namespace statecraft
