// Tiled's XML, rewritten into the shape of its JSON, so that one reader serves both.

#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

#include "server/content/documents.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Type = Node::Type;

constexpr size_t kMostValues = 4'000'000;
constexpr size_t kMostMembers = 256;

struct TooLarge : std::exception {
  explicit TooLarge(Place where) : place(where) {}
  Place place;
};

class Converter {
 public:
  Converter(std::string_view text, Place file) : file_(file) {
    for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
      line_ends_.push_back(static_cast<ptrdiff_t>(at));
    }
  }

  Place PlaceAt(ptrdiff_t offset) const {
    return {
        file_.file,
        static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1};
  }

  Node Convert(const pugi::xml_node& element, size_t depth) {
    Node table{.type = Type::kTable, .place = PlaceAt(element.offset_debug())};
    if (depth > kDeepestNode || ++values_ > kMostValues) throw TooLarge(table.place);
    for (const pugi::xml_attribute& attribute : element.attributes())
      Put(table, attribute.name(), attribute.value());
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() == pugi::node_element) AddChild(element.name(), child, depth + 1, table);
    }
    return table;
  }

 private:
  Node& Put(Node& table, std::string_view key, Node value) {
    if (++values_ > kMostValues || table.children.size() == kMostMembers)
      throw TooLarge(table.place);
    value.name = value.key = key;
    if (value.place.file == nullptr) value.place = table.place;
    return table.children.emplace_back(std::move(value));
  }
  Node& Put(Node& table, std::string_view key, std::string_view text) {
    return Put(table, key, Node{.type = Type::kText, .text = std::string(text)});
  }
  Node& ListIn(Node& table, std::string_view key) {
    const auto found = std::ranges::find(table.children, key, &Node::key);
    return found != table.children.end() ? *found : Put(table, key, Node{.type = Type::kList});
  }

  void AddChild(std::string_view parent, const pugi::xml_node& child, size_t depth, Node& table) {
    const std::string_view tag = child.name();
    const auto append = [&](std::string_view key) -> Node& {
      Node item = Convert(child, depth);
      return ListIn(table, key).children.emplace_back(std::move(item));
    };
    if (parent == "template" || (parent == "tile" && tag == "objectgroup") || tag == "tileoffset" ||
        tag == "text") {
      Put(table, tag, Convert(child, depth));
    } else if (tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group") {
      Put(append("layers"), "type", tag == "layer" ? "tilelayer" : tag);
    } else if (tag == "tileset" || tag == "tile" || tag == "object") {
      append(std::string(tag) + "s");
    } else if (tag == "properties" || tag == "animation") {
      for (const pugi::xml_node& item : child.children(tag == "animation" ? "frame" : "property")) {
        Node converted = Convert(item, depth);
        if (tag == "properties") TypeProperty(item, converted);
        ListIn(table, tag).children.push_back(std::move(converted));
      }
    } else if (tag == "image") {
      for (const auto& [from, to] :
           {std::pair("source", "image"), {"width", "imagewidth"}, {"height", "imageheight"}}) {
        if (const pugi::xml_attribute value = child.attribute(from)) Put(table, to, value.value());
      }
    } else if (tag == "data") {
      AddData(child, table);
    } else if (tag == "polygon" || tag == "polyline") {
      AddPoints(child.attribute("points").value(), ListIn(table, tag));
    } else if (tag == "ellipse" || tag == "point" || tag == "capsule") {
      Put(table, tag, "true");
    }
  }

  void TypeProperty(const pugi::xml_node& source, Node& property) {
    if (property.Find("value") == nullptr) Put(property, "value", source.child_value());
    Node& value = *std::ranges::find(property.children, "value", &Node::key);
    const std::string_view type = source.attribute("type").value();
    const std::optional<double> number = ParseNumber(value.text);
    if (type == "bool") {
      value.type = Type::kFlag;
      value.number = value.text == "true" ? 1 : 0;
    } else if (number && (type == "int" || type == "float" || type == "object")) {
      value.type = Type::kNumber;
      value.number = *number;
    }
  }

  void AddPoints(const char* text, Node& list) {
    std::istringstream pairs(text);
    for (std::string pair; pairs >> pair;) {
      Node point{.type = Type::kTable, .place = list.place};
      const size_t comma = std::min(pair.find(','), pair.size() - 1);
      Put(point, "x", pair.substr(0, comma));
      Put(point, "y", pair.substr(comma + 1));
      list.children.push_back(std::move(point));
    }
  }

  void AddData(const pugi::xml_node& data, Node& layer) {
    for (const pugi::xml_attribute& attribute : data.attributes())
      Put(layer, attribute.name(), attribute.value());
    const auto add_cells = [&](const pugi::xml_node& holder, Node& table) {
      Node cells{.type = Type::kText,
                 .place = PlaceAt(holder.offset_debug()),
                 .text = holder.child_value()};
      if (data.attribute("encoding").empty()) {
        cells.type = Type::kList;
        for (const pugi::xml_node& tile : holder.children("tile"))
          cells.cells.push_back(tile.attribute("gid").as_uint());
      }
      Put(table, "data", std::move(cells));
    };
    if (data.child("chunk").empty()) return add_cells(data, layer);
    for (const pugi::xml_node& source : data.children("chunk")) {
      Node chunk{.type = Type::kTable, .place = PlaceAt(source.offset_debug())};
      for (const pugi::xml_attribute& attribute : source.attributes())
        Put(chunk, attribute.name(), attribute.value());
      add_cells(source, chunk);
      ListIn(layer, "chunks").children.push_back(std::move(chunk));
    }
  }

  Place file_;
  std::vector<ptrdiff_t> line_ends_;
  size_t values_ = 0;
};

}  // namespace

std::optional<Node> ParseTiledXml(std::string_view text, Place file, Problems& problems) {
  Converter converter(text, file);
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
      !result) {
    problems.Error(converter.PlaceAt(result.offset),
                   Format("not valid XML, or cut short: {}", result.description()));
    return std::nullopt;
  }
  try {
    return converter.Convert(document.document_element(), 0);
  } catch (const TooLarge& stop) {
    problems.Error(stop.place,
                   Format("nested more than {} deep, or over {} values, or {} in one element",
                          kDeepestNode, kMostValues, kMostMembers));
    return std::nullopt;
  }
}

}  // namespace statecraft
