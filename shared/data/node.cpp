#include "shared/data/node.h"

#include <algorithm>
#include <map>

#include "shared/base/files.h"

namespace statecraft {

const Node* Node::Find(std::string_view wanted_key) const {
  const auto found = std::ranges::find(children, wanted_key, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

std::optional<std::string> ReadContentFile(const std::filesystem::path& path, size_t most_bytes,
                                           Place named_at, Problems& problems) {
  problems.paths().insert(path);
  try {
    // Opening a pipe or a device could wait for ever.
    if (std::filesystem::is_other(path)) {
      throw std::runtime_error("cannot read " + path.string() + ": it is not a plain file");
    }
    std::string content = ReadFile(path, most_bytes);
    if (problems.contents()) problems.contents()->emplace(path, content);
    return content;
  } catch (const std::runtime_error& error) {
    problems.Error(named_at, error.what());
    return std::nullopt;
  }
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
