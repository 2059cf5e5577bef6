#include <nlohmann/json.hpp>

#include "server/app/commands.h"
#include "server/game/load_game.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data_file/data_file.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

// The originals may be installed read-only.
void CopyWritable(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

// Copies a map with all that it refers to, keeping their places relative to each other. Returns
// where the map is in the game's folder.
fs::path CopyMap(const fs::path& file, const TileMap& map, const fs::path& folder) {
  std::set<fs::path> files;
  const auto add = [&](const fs::path& path) {
    if (fs::is_regular_file(path)) files.insert(fs::absolute(path).lexically_normal());
  };
  add(file);
  const fs::path original = *files.begin();
  for (const fs::path& path : map.files) add(path);
  for (const Tile& tile : map.tiles) {
    add(tile.image);
  }
  const fs::path root = CommonFolder(files);
  for (const fs::path& path : files)
    CopyWritable(path, folder / "maps" / path.lexically_relative(root));
  return "maps" / original.lexically_relative(root);
}

// Rewrites the one line, so that the comments and layout around it stay.
void SetSetting(const fs::path& folder, const std::string& key, const std::string& value) {
  const fs::path settings = folder / "game.toml";
  Problems problems;
  const std::optional<Node> root = ReadToml(settings, problems.StartOf(settings), problems);
  const Node* old = root ? root->Find(key) : nullptr;
  std::string text = ReadFile(settings, 1 << 20);
  size_t start = text.size() - WithoutMark(text).size();
  for (int line = 1; old != nullptr && line < old->place.line; ++line)
    start = text.find('\n', start) + 1;
  // A JSON string is a TOML string too.
  const std::string line = key + " = " + nlohmann::json(value).dump();
  text.replace(start, old != nullptr ? text.find('\n', start) - start : 0,
               old != nullptr ? line : line + "\n");
  WriteFile(settings, text);
}

}  // namespace

int NewGame(const fs::path& folder, const GameChoice& from, const Registry& registry) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw std::runtime_error(
        Format("{} already exists and is not an empty folder", folder.string()));
  }
  const fs::path source = FindGame(from.game);
  Problems problems;
  std::optional<TileMap> map;
  if (!from.map.empty()) map = ReadTileMap(from.map, problems.StartOf(from.map), problems);
  PrintProblems(problems);
  if (problems.errors() > 0) return 1;

  // Listed first, as the new folder may be inside the old.
  const std::vector<fs::directory_entry> entries(
      fs::recursive_directory_iterator(source, fs::directory_options::follow_directory_symlink),
      {});
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_regular_file())
      CopyWritable(entry, folder / entry.path().lexically_relative(source));
  }
  if (map) SetSetting(folder, "map", CopyMap(from.map, *map, folder).generic_string());
  // So that its saves stay its own, wherever the folder goes.
  SetSetting(folder, "name", Printable(FolderName(folder)));
  const int status = Check({folder.string()}, registry);
  Print("Made {0}. {1}: statecraft-server {0}\n", folder.string(),
        status == 0 ? "Host it with" : "Mend what is listed above, and then host it with");
  return 0;
}

}  // namespace statecraft
