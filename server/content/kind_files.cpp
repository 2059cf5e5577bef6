#include "server/content/kind_files.h"

#include <algorithm>
#include <map>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/data_file/data_file.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostKinds = 1024;
constexpr size_t kLongestLineage = 16;

std::map<std::string, fs::path> ListFiles(const fs::path& folder, Place game, Problems& problems) {
  std::map<std::string, fs::path> files;
  std::error_code error;
  problems.paths().insert(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().stem().string();
    // Editors and macOS leave hidden files beside the real ones.
    if (name.starts_with('.') || Fold(entry.path().extension().string()) != ".toml") continue;
    if (!IsPlainText(name)) {
      problems.Error(game, Format("the name of the kind '{}' is not UTF-8 text", name));
    } else if (!files.emplace(Fold(name), entry.path()).second) {
      problems.Error(game, Format("two kinds are called '{}'; letter case does not count", name));
    }
  }
  if (files.empty() || files.size() > kMostKinds) {
    problems.Error(game, Format("{} must hold 1 to {} files such as player.toml, but has {}",
                                folder.string(), kMostKinds, files.size()));
    files.clear();
  }
  return files;
}

bool IsAbstract(const KindFile& file, Problems& problems) {
  return Field(file.root, problems)["abstract"].Flag(false);
}

// The file with its ancestors merged in. It has no root if one of them is missing or unreadable.
KindFile Extend(const std::vector<KindFile>& files, std::span<const std::string> names,
                size_t index, Problems& problems) {
  KindFile merged = files[index];
  std::vector<size_t> lineage = {index};
  while (const Field base = Field(files[lineage.back()].root, problems)["extends"]) {
    const std::optional<size_t> parent = base.Choice("kind", names);
    if (!parent || files[*parent].root.type == Node::Type::kNothing) return {merged.name};
    if (std::ranges::contains(lineage, *parent)) {
      base.Error(
          Format("'{}' extends itself, through '{}'", names[lineage.back()], names[*parent]));
      return {merged.name};
    }
    if (lineage.size() > kLongestLineage) {
      base.Error(Format("a kind extends at most {} others in a row", kLongestLineage));
      return {merged.name};
    }
    lineage.push_back(*parent);
    Inherit(merged.root, files[*parent].root);
    if (IsAbstract(files[*parent], problems)) merged.families.push_back(names[*parent]);
  }
  return merged;
}

}  // namespace

std::vector<KindFile> ReadKindFiles(const fs::path& folder, Place game, Problems& problems) {
  std::vector<KindFile> files;
  std::vector<std::string> names;
  for (const auto& [key, path] : ListFiles(folder / "kinds", game, problems)) {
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
