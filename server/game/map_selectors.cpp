#include "server/game/map_selectors.h"

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

const std::vector<std::string>& SolidProperties() {
  static const std::vector<std::string> names = {"solid",     "issolid",    "collides", "collide",
                                                 "collision", "collidable", "collider", "blocked",
                                                 "blocking",  "wall"};
  return names;
}

std::string TextOf(const Node& value) {
  if (value.type == Node::Type::kFlag) return value.number != 0 ? "true" : "false";
  return value.type == Node::Type::kNumber ? Format("{}", value.number) : Plain(value.text);
}

bool IsTrue(const Node& value) {
  const std::string text = TextOf(value);
  return text != "false" && text != "0" && text != "no";
}

bool HasProperty(const Candidate& candidate, std::string_view wanted) {
  const size_t equals = wanted.find('=');
  const Node* value = candidate.Property(wanted.substr(0, equals));
  if (value == nullptr) return false;
  if (equals == std::string_view::npos) return IsTrue(*value);
  const std::string_view text = wanted.substr(equals + 1);
  const std::optional<double> number = ParseNumber(text);
  return TextOf(*value) == text || (number && number == ParseNumber(TextOf(*value)));
}

std::vector<std::string> ReadWords(const Field& field) {
  std::vector<std::string> words;
  for (const Field& item : field.Items()) words.push_back(Plain(item.Text()));
  return words;
}

std::optional<Selection> ReadSelection(const Field& field) {
  if (!field) return std::nullopt;
  Selection selection;
  for (const Field& item : field.Items()) {
    if (!item.Is(Node::Type::kTable) || item.node().children.empty()) {
      item.Expected(R"(a selector, such as { layer = "Walls" } or { property = "collides" })");
      continue;
    }
    Table table(item);
    selection.push_back({ReadWords(table["layer"]), ReadWords(table["type"]),
                         ReadWords(table["name"]), ReadWords(table["property"]), item.place()});
    table.Finish();
  }
  return selection;
}

Selection ByAnyLabel(const std::vector<std::string>& words) {
  return {{.layers = words}, {.types = words}, {.properties = words}};
}

}  // namespace

std::string Plain(std::string_view name) {
  std::string plain = Fold(name);
  std::erase_if(plain, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return plain;
}

Candidate::Candidate(const MapLayer& layer, const Labels& item)
    : layer_name(Plain(layer.name)),
      layer_path(Plain(layer.path)),
      layer_type(Plain(layer.type)),
      type(Plain(item.type)),
      name(Plain(item.name)) {
  for (const Labels* owner : {&item, static_cast<const Labels*>(&layer)}) {
    for (const Node& property : owner->properties.children)
      properties_.emplace_back(Plain(property.key), &property);
  }
}

const Node* Candidate::Property(std::string_view key) const {
  const auto found = std::ranges::find(properties_, key,
                                       [](const auto& it) -> std::string_view { return it.first; });
  return found == properties_.end() ? nullptr : found->second;
}

bool Selector::Matches(const Candidate& it) const {
  const auto any = [](const std::vector<std::string>& words, auto matches) {
    return words.empty() || std::ranges::any_of(words, matches);
  };
  return any(layers,
             [&](const std::string& word) {
               return word == it.layer_name || word == it.layer_path ||
                      it.layer_path.starts_with(word + "/");
             }) &&
         any(types,
             [&](const std::string& word) {
               return word == (it.type.empty() ? it.layer_type : it.type);
             }) &&
         any(names, [&](const std::string& word) { return word == it.name; }) &&
         any(properties, [&](const std::string& word) { return HasProperty(it, word); });
}

MapRules MapRules::Read(Table& settings, std::span<const std::string> kind_names) {
  Table table(settings["select"]);
  MapRules rules{ReadSelection(table["solid"]), ReadSelection(table["one_way"]),
                 ReadSelection(table["ladder"]), ReadSelection(table["low"])};
  const Field start = table["start"];
  const std::vector<Field> items = start.Items();
  if (!items.empty() && items[0].Is(Node::Type::kNumber)) {
    rules.start_points = {start.Pair({}, {0, 8192})};
    rules.start = Selection();
  } else {
    rules.start = ReadSelection(start);
  }
  for (const Field& member : table["kinds"].Members()) {
    if (const std::optional<size_t> kind = FindName(kind_names, member.name())) {
      rules.kinds[*kind] = *ReadSelection(member);
    } else {
      member.Error(UnknownName("kind", member.name(), kind_names));
    }
  }
  table.Finish();
  return rules;
}

Selection UsualOneWays() {
  Selection selection = ByAnyLabel(
      {"oneway", "oneways", "onewayplatform", "onewayplatforms", "jumpthrough", "semisolid"});
  selection.push_back({.types = {"platform"}});
  return selection;
}

Selection UsualLadders() { return ByAnyLabel({"ladder", "ladders", "climbable"}); }

Selection UsualSolids(bool top_down) {
  Selection selection = {{.layers = {"collision", "collisions", "collider", "colliders",
                                     "collisionlayer", "solid", "solids", "blocked"}},
                         {.types = {"solid", "wall", "collision", "collider", "obstacle", "slope"}},
                         {.properties = SolidProperties()},
                         {.properties = {"bodytype=static"}}};
  if (!top_down) selection.push_back({.types = {"floor", "ground"}});
  return selection;
}

Selection UsualSolidLayers(bool top_down) {
  const std::vector<std::string> walls = {"wall", "walls", "obstacle", "obstacles"};
  const std::vector<std::string> floors = {"ground",   "floor",     "floors",
                                           "platform", "platforms", "terrain"};
  if (top_down) return {{.layers = walls}};
  return {{.layers = walls}, {.layers = floors}};
}

Selection UsualStarts() {
  const std::vector<std::string> words = {"player",     "player1",    "mainplayer",  "hero",
                                          "start",      "startpoint", "playerstart", "spawn",
                                          "spawnpoint", "playerspawn"};
  return {{.types = words}, {.names = words}};
}

Selection UsualStartLayers() {
  return {{.layers = {"player", "players", "start", "starts", "spawn", "spawns", "spawner",
                      "spawners", "spawnpoints"}}};
}

bool MarkedNotSolid(const Candidate& candidate) {
  return std::ranges::any_of(SolidProperties(), [&](const std::string& key) {
    const Node* value = candidate.Property(key);
    return value != nullptr && !IsTrue(*value);
  });
}

}  // namespace statecraft
