#include "server/content/kind_files.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/data_file/data_file.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostKinds = 1024;
constexpr size_t kMostAncestors = 32;

bool IsAbstract(const KindFile& file, Problems& problems) {
  return Field(file.root, problems)["abstract"].Flag(false);
}

// A kind and all that it extends, each once and after its own ancestors.
class Ancestry {
 public:
  Ancestry(const std::vector<KindFile>& files, std::span<const std::string> names,
           Problems& problems)
      : files_(files), names_(names), problems_(problems) {}

  const std::vector<size_t>& order() const { return order_; }

  // False if one of them is missing or unreadable.
  bool Add(size_t index) {
    if (files_[index].root.type == Node::Type::kNothing) return false;
    path_.push_back(index);
    for (const Field& base : Field(files_[index].root, problems_)["extends"].Items()) {
      const std::optional<size_t> parent = base.Choice("kind", names_);
      if (!parent) return false;
      if (std::ranges::contains(path_, *parent)) {
        base.Error(Format("'{}' extends itself, through '{}'", names_[index], names_[*parent]));
        return false;
      }
      if (std::ranges::contains(order_, *parent)) continue;
      if (path_.size() + order_.size() > kMostAncestors) {
        base.Error(Format("a kind extends at most {} others, with those that they extend",
                          kMostAncestors));
        return false;
      }
      if (!Add(*parent)) return false;
    }
    path_.pop_back();
    order_.push_back(index);
    return true;
  }

 private:
  const std::vector<KindFile>& files_;
  std::span<const std::string> names_;
  Problems& problems_;
  std::vector<size_t> path_;
  std::vector<size_t> order_;
};

// One that is all script needs no states of its own.
void AddIdleState(Node& root) {
  const auto table = [&](const char* name, std::vector<Node> children) {
    return Node{.type = Node::Type::kTable,
                .place = root.place,
                .name = name,
                .key = name,
                .children = std::move(children)};
  };
  root.children.push_back(table("states", {table("idle", {})}));
}

// The file with its ancestors merged in, or with no root if that cannot be done.
KindFile Extend(const std::vector<KindFile>& files, std::span<const std::string> names,
                size_t index, Problems& problems) {
  Ancestry ancestry(files, names, problems);
  if (!ancestry.Add(index)) return {files[index].name};
  KindFile merged = files[index];
  for (const size_t parent : std::views::reverse(ancestry.order()) | std::views::drop(1)) {
    Inherit(merged.root, files[parent].root);
    if (IsAbstract(files[parent], problems)) merged.families.push_back(names[parent]);
  }
  for (const size_t each : ancestry.order()) {
    for (const Field& script : Field(files[each].root, problems)["script"].Items())
      merged.scripts.emplace_back(script.Text(), script.place());
  }
  if (!merged.scripts.empty() && merged.root.Find("states") == nullptr) AddIdleState(merged.root);
  return merged;
}

}  // namespace

std::vector<KindFile> ReadKindFiles(const fs::path& folder, Place game, Problems& problems) {
  std::vector<KindFile> files;
  std::vector<std::string> names;
  const auto paths = ListFiles(folder / "kinds", ".toml", game, problems);
  if (paths.empty() || paths.size() > kMostKinds) {
    problems.Error(game, Format("{} must hold 1 to {} files such as player.toml, but has {}",
                                (folder / "kinds").string(), kMostKinds, paths.size()));
    return {};
  }
  for (const auto& [key, path] : paths) {
    names.push_back(path.stem().string());
    files.push_back({names.back(), ReadToml(path, game, problems).value_or(Node{})});
  }
  std::vector<KindFile> kinds;
  for (size_t index = 0; index < files.size(); ++index) {
    if (!IsAbstract(files[index], problems)) kinds.push_back(Extend(files, names, index, problems));
  }
  return kinds;
}

}  // namespace statecraft
