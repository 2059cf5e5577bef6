#include "shared/data/node.h"

#include <algorithm>
#include <map>

namespace statecraft {

const Node* Node::Find(std::string_view wanted_key) const {
  const auto found = std::ranges::find(children, wanted_key, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

void Inherit(Node& table, const Node& base) {
  // The base's members keep their order, since the first state is the default initial one.
  std::vector<Node> merged = base.children;
  std::map<std::string_view, size_t> index;
  for (size_t i = 0; i < merged.size(); ++i) index[base.children[i].key] = i;
  for (Node& member : table.children) {
    const auto found = index.find(member.key);
    if (found == index.end()) {
      merged.push_back(std::move(member));
      continue;
    }
    Node& inherited = merged[found->second];
    if (member.type == Node::Type::kTable && inherited.type == Node::Type::kTable) {
      Inherit(member, inherited);
    }
    inherited = std::move(member);
  }
  table.children = std::move(merged);
}

}  // namespace statecraft
