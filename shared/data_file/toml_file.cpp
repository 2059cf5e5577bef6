#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/node.h"
#include "shared/data_file/data_file.h"

namespace statecraft {
namespace {

constexpr size_t kLargestFile = size_t{1} << 20;

// toml++ limits the nesting of brackets but not of dotted keys, which can overflow its stack.
std::optional<int> LineWithTooManyDots(std::string_view text) {
  constexpr int kMostDots = 200;
  int line = 1;
  int dots = 0;
  char last = 0;
  for (const char c : text) {
    if (c == '\n') ++line, dots = 0;
    if (c == '.' && last != '.' && ++dots > kMostDots) return line;
    last = c;
  }
  return std::nullopt;
}

class Converter {
 public:
  Converter(Place file, Problems& problems) : file_(file), problems_(problems) {}

  Node Convert(const toml::node& source, size_t depth) {
    Node node{.place = PlaceOf(source.source())};
    if (depth > kDeepestNode) {
      problems_.Error(node.place, Format("nested more than {} deep", kDeepestNode));
    } else if (const auto* table = source.as_table()) {
      node.type = Node::Type::kTable;
      AddMembers(*table, depth, node);
    } else if (const auto* list = source.as_array()) {
      node.type = Node::Type::kList;
      for (const toml::node& item : *list) node.children.push_back(Convert(item, depth + 1));
    } else if (const auto* text = source.as_string()) {
      node.type = Node::Type::kText;
      node.text = text->get();
    } else if (const auto* flag = source.as_boolean()) {
      node.type = Node::Type::kFlag;
      node.number = flag->get() ? 1 : 0;
    } else if (const auto number = source.value<double>()) {
      node.type = Node::Type::kNumber;
      node.number = *number;
    }
    return node;
  }

  Place PlaceOf(const toml::source_region& region) const {
    return {file_.file, std::max(1, static_cast<int>(region.begin.line))};
  }

 private:
  void AddMembers(const toml::table& table, size_t depth, Node& node) {
    // toml++ sorts keys by name.
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, value] : table) members.emplace_back(&key, &value);
    std::ranges::stable_sort(members, [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    std::set<std::string> seen;
    for (const auto& [key, value] : members) {
      Node member = Convert(*value, depth + 1);
      member.name = key->str();
      member.key = Fold(member.name);
      if (seen.insert(member.key).second) {
        node.children.push_back(std::move(member));
      } else {
        problems_.Error(member.place,
                        Format("'{}' is given twice; letter case does not count", member.name));
      }
    }
  }

  Place file_;
  Problems& problems_;
};

}  // namespace

std::optional<Node> ReadToml(const std::filesystem::path& path, Place named_at,
                             Problems& problems) {
  const auto text = ReadContentFile(path, kLargestFile, named_at, problems);
  if (!text) return std::nullopt;
  const Place file = problems.StartOf(path.string());
  if (const auto line = LineWithTooManyDots(*text)) {
    problems.Error({file.file, *line}, "this line is nested too deeply or is too long; split it");
    return std::nullopt;
  }
  Converter converter(file, problems);
  try {
    return converter.Convert(toml::parse(*text), 0);
  } catch (const toml::parse_error& error) {
    problems.Error(converter.PlaceOf(error.source()), error.description());
    return std::nullopt;
  }
}

}  // namespace statecraft
