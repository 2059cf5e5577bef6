#include "server/game/map_classifier.h"

#include <set>

#include "server/game/game.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {
namespace {

constexpr size_t kMostSolids = 1'000'000;
constexpr size_t kMostMarkers = 100'000;
constexpr float kLowHeight = 0.5F;

// An object, or all the cells of one tile in one layer.
struct Thing {
  Candidate candidate;
  const MapLayer* layer = nullptr;
  const MapObject* object = nullptr;
  const Tile* tile = nullptr;
  const Kind* kind = nullptr;
  /// What it is solid as; the outline is not used.
  std::optional<Solid> solid;

  bool free() const { return kind == nullptr && !solid; }
};

class MapClassifier {
 public:
  MapClassifier(const TileMap& map, const MapRules& rules, const Game& game, Problems& problems)
      : map_(map), rules_(rules), game_(game), problems_(problems) {
    for (const MapLayer& layer : map.layers) ListThings(layer);
  }

  ClassifiedMap Run() {
    FindKinds();
    FindStarts();
    FindSolids();
    WarnOfSlips();
    for (auto first = things_.begin(); first != things_.end();) {
      const auto end = std::ranges::find_if(
          first, things_.end(), [&](const Thing& it) { return it.layer != first->layer; });
      if (first->object == nullptr) AddCells({first, end});
      for (; first != end; ++first) {
        if (first->object != nullptr) AddObject(*first);
      }
    }
    if (classified_.solids.size() > kMostSolids || classified_.markers.size() > kMostMarkers) {
      problems_.Error(map_.place, Format("a map has at most {} solid pieces and {} entities",
                                         kMostSolids, kMostMarkers));
      return {};
    }
    return std::move(classified_);
  }

 private:
  void ListThings(const MapLayer& layer) {
    if (layer.holds == MapLayer::Type::kImage) return;
    for (const MapObject& object : layer.objects) {
      things_.push_back({{layer, object},
                         &layer,
                         &object,
                         object.cell != 0 ? &map_.TileOf(object.cell) : nullptr});
    }
    std::vector<bool> seen(layer.cells.empty() ? 0 : map_.tiles.size());
    for (const uint32_t cell : layer.cells) {
      if (cell == 0 || seen[Cell::IndexOf(cell)]) continue;
      seen[Cell::IndexOf(cell)] = true;
      things_.push_back({{layer, map_.TileOf(cell)}, &layer, nullptr, &map_.TileOf(cell)});
    }
  }

  // Calls `take` for each thing that is still free and is selected. True if it took any.
  template <typename Take>
  bool Select(const Selection& selection, Take take) {
    bool any = false;
    for (const Selector& selector : selection) {
      bool matched = false;
      for (Thing& thing : things_) {
        if (!selector.Matches(thing.candidate)) continue;
        matched = true;
        if (!thing.free()) continue;
        take(thing);
        any = any || !thing.free();
      }
      if (!rules_.shared && !matched && selector.place)
        problems_.Warn(*selector.place, "this selects nothing; " + Inventory());
    }
    return any;
  }

  void FindKinds() {
    for (const auto& [index, selection] : rules_.kinds) {
      const Kind* kind = &game_.kinds[index];
      Select(selection, [&](Thing& thing) { thing.kind = kind; });
    }
    std::map<std::string, const Kind*> kinds;
    for (const Kind& kind : game_.kinds) kinds[Plain(kind.name)] = &kind;
    for (Thing& thing : things_) {
      if (thing.object == nullptr || !thing.free()) continue;
      const auto found =
          kinds.find(thing.candidate.type.empty() ? thing.candidate.name : thing.candidate.type);
      if (found != kinds.end() && (found->second != game_.player || !rules_.start))
        thing.kind = found->second;
    }
  }

  // Maps hold objects for other purposes, so only a near miss is worth a word.
  void WarnOfSlips() {
    const std::vector<std::string> names = NamesOf(game_.kinds);
    std::set<std::string> seen;
    for (const Thing& thing : things_) {
      if (thing.object == nullptr || !thing.free()) continue;
      const std::string& type = thing.object->type;
      if (type.size() > 3 && seen.insert(type).second && IsSlipFor(type, names)) {
        problems_.Warn(thing.object->place, UnknownName("kind", type, names));
      }
    }
  }

  void FindStarts() {
    if (game_.player == nullptr) return;
    const auto take = [&](Thing& thing) { thing.kind = game_.player; };
    const auto any = [&] { return std::ranges::contains(things_, game_.player, &Thing::kind); };
    if (rules_.start) Select(*rules_.start, take);
    if (!rules_.start && !any()) Select(UsualStarts(), take);
    if (!rules_.start && !any()) Select(UsualStartLayers(), take);
    if (any() || !rules_.start_points.empty()) return;
    problems_.Error(
        map_.place,
        "the map has no start; add a point whose class is 'player', or put select.start = [x, y] "
        "in game.toml; " +
            Inventory());
  }

  float HeightOf(const Thing& thing, float usual) const {
    const Node* height = game_.top_down ? thing.candidate.Property("height") : nullptr;
    return height != nullptr ? static_cast<float>(Field(*height, problems_).Number(1, {0.01, 1000}))
                             : usual;
  }

  void FindSolids() {
    const auto as = [&](Solid::Type type, float height, bool by_default) {
      return [=, this](Thing& thing) {
        const bool point =
            thing.object != nullptr && thing.object->shape == MapObject::Shape::kPoint;
        if (point || (by_default && type == Solid::Type::kWall && MarkedNotSolid(thing.candidate)))
          return;
        thing.solid = {{}, HeightOf(thing, height), type};
      };
    };
    bool any = false;
    if (game_.top_down) {
      Select(rules_.low.value_or(Selection()), as(Solid::Type::kWall, kLowHeight, false));
    } else {
      Select(rules_.ladder.value_or(UsualLadders()), as(Solid::Type::kLadder, kFullHeight, false));
      any = Select(rules_.one_way.value_or(UsualOneWays()),
                   as(Solid::Type::kOneWay, kFullHeight, false));
    }
    const auto wall = as(Solid::Type::kWall, kFullHeight, !rules_.solid);
    bool walls = Select(rules_.solid.value_or(UsualSolids(game_.top_down)), wall);
    if (!rules_.solid && !walls) {
      walls = Select({Selector()}, [&](Thing& thing) {
        if (thing.tile != nullptr && !thing.tile->shapes.empty()) wall(thing);
      });
      walls = walls || Select(UsualSolidLayers(game_.top_down), wall);
    }
    if (any || walls) return;
    const std::string message =
        R"(nothing is solid; say what is in game.toml, as in select.solid = { layer = "Walls" }; )" +
        Inventory();
    if (game_.top_down) {
      problems_.Note(map_.place, message);
    } else {
      problems_.Error(map_.place, message);
    }
  }

  std::string Inventory() const {
    constexpr size_t kMostListed = 16;
    std::map<std::string_view, std::set<std::string>> found;
    const auto add = [&](std::string_view sort, const std::string& name) {
      if (!name.empty() && found[sort].size() < kMostListed)
        found[sort].insert("'" + name.substr(0, 60) + "'");
    };
    for (const MapLayer& layer : map_.layers) add("layers", layer.path);
    for (const Thing& thing : things_) {
      const Labels& labels =
          thing.object != nullptr ? static_cast<const Labels&>(*thing.object) : *thing.tile;
      add("names", labels.name);
      add("types", labels.type);
      for (const Node& property : labels.properties.children) add("properties", property.name);
    }
    std::vector<std::string> parts;
    parts.reserve(found.size());
    for (const auto& [sort, names] : found)
      parts.push_back(Format("{} {}", sort, Join(names, ", ")));
    return parts.empty() ? "the map is empty" : Format("the map has {}", Join(parts, "; "));
  }

  void AddOutline(const Thing& thing, const MapObject& shape, std::span<const Vec2> points) {
    if (classified_.solids.size() > kMostSolids || shape.shape == MapObject::Shape::kPoint) return;
    std::optional<Outlines> pieces =
        shape.shape == MapObject::Shape::kLine ? SplitLine(points) : SplitPolygon(points);
    if (!pieces) {
      return problems_.Error(
          shape.place, Format("the outline of object {} '{}' in the layer '{}' crosses itself",
                              shape.id, shape.name, thing.layer->path));
    }
    for (std::vector<Vec2>& piece : *pieces)
      classified_.solids.push_back({std::move(piece), thing.solid->height, thing.solid->type});
  }

  // Lays a tile's own shapes over the parallelogram at `corner`.
  void AddTileShapes(const Thing& thing, uint32_t cell, Vec2 corner, Vec2 across, Vec2 up) {
    for (const MapObject& shape : thing.tile->shapes) {
      std::vector<Vec2> points;
      for (const Vec2 point : shape.outline) {
        const Vec2 share =
            Flipped({point.x / thing.tile->size.x, point.y / thing.tile->size.y}, cell);
        points.push_back(corner + across * share.x + up * share.y);
      }
      AddOutline(thing, shape, points);
    }
  }

  void AddObject(const Thing& thing) {
    const MapObject& object = *thing.object;
    if (thing.kind != nullptr)
      classified_.markers.push_back({thing.kind, &object, &object, object.bounds});
    if (!thing.solid) return;
    const std::vector<Vec2>& at = object.outline;
    if (thing.tile != nullptr && !thing.tile->shapes.empty() && at.size() == 4) {
      AddTileShapes(thing, object.cell, at[0], at[1] - at[0], at[3] - at[0]);
    } else {
      AddOutline(thing, object, at);
    }
  }

  // Whether a tile is solid as exactly its cell, so that it can merge with its neighbours.
  static bool FillsCell(const Tile& tile) {
    if (tile.shapes.empty()) return tile.size.x <= 1 && tile.size.y <= 1;
    const auto is_corner = [](Vec2 p) {
      return std::abs(std::abs(p.x - 0.5F) - 0.5F) < 0.01F &&
             std::abs(std::abs(p.y - 0.5F) - 0.5F) < 0.01F;
    };
    const MapObject& shape = tile.shapes[0];
    return tile.shapes.size() == 1 && shape.shape == MapObject::Shape::kArea &&
           shape.outline.size() == 4 && std::ranges::all_of(shape.outline, is_corner) &&
           tile.size == Vec2{1, 1} && tile.offset == Vec2{};
  }

  void AddCells(std::span<const Thing> things) {
    if (std::ranges::all_of(things, &Thing::free)) return;
    const MapLayer& layer = *things[0].layer;
    std::vector<const Thing*> by_tile(map_.tiles.size());
    for (const Thing& thing : things) by_tile[thing.tile - map_.tiles.data()] = &thing;
    std::map<std::pair<Solid::Type, float>, std::vector<uint8_t>> masks;
    for (size_t index = 0; index < layer.cells.size() && classified_.markers.size() <= kMostMarkers;
         ++index) {
      const uint32_t cell = layer.cells[index];
      if (cell == 0 || by_tile[Cell::IndexOf(cell)]->free()) continue;
      const Thing& thing = *by_tile[Cell::IndexOf(cell)];
      const Tile& tile = *thing.tile;
      const Vec2 corner = map_.CornerOf(layer, index);
      const Vec2 size = Cell::SizeOf(cell, tile.size);
      if (thing.kind != nullptr) {
        classified_.markers.push_back({thing.kind, &tile, nullptr, {corner, corner + Vec2{1, 1}}});
      } else if (FillsCell(tile)) {
        std::vector<uint8_t>& mask = masks[{thing.solid->type, thing.solid->height}];
        mask.resize(layer.cells.size());
        mask[index] = 1;
      } else if (!tile.shapes.empty()) {
        AddTileShapes(thing, cell, corner + tile.offset, {size.x, 0}, {0, size.y});
      } else if (classified_.solids.size() <= kMostSolids) {
        classified_.solids.push_back({Solid::CornersOf(Box{{}, size}.Moved(corner + tile.offset)),
                                      thing.solid->height, thing.solid->type});
      }
    }
    for (const auto& [sort, mask] : masks) {
      for (const Box& box : MergeCells(mask, map_.width, map_.height)) {
        classified_.solids.push_back(
            {Solid::CornersOf(box.Moved(layer.offset)), sort.second, sort.first});
      }
    }
  }

  const TileMap& map_;
  const MapRules& rules_;
  const Game& game_;
  Problems& problems_;
  std::vector<Thing> things_;
  ClassifiedMap classified_;
};

}  // namespace

ClassifiedMap ClassifyMap(const TileMap& map, const MapRules& rules, const Game& game,
                          Problems& problems) {
  return MapClassifier(map, rules, game, problems).Run();
}

}  // namespace statecraft
