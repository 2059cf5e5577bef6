#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shared/data/node.h"

namespace statecraft {

struct KindFile {
  /// The file's name, without ".toml".
  std::string name;
  /// With whatever it extends merged in. Of the type kNothing if it could not be read.
  Node root;
  /// The abstract kinds among those that it extends.
  std::vector<std::string> families;
  /// Its scripts' files, after those of its ancestors, each with where it was named.
  std::vector<std::pair<std::string, Place>> scripts;
};

/// Reads every TOML file in a game's `kinds` folder, in order of name, but for the abstract ones.
std::vector<KindFile> ReadKindFiles(const std::filesystem::path& folder, Place game,
                                    Problems& problems);

}  // namespace statecraft
