#pragma once

#include <filesystem>
#include <memory>

#include "server/saves/save_backend.h"

namespace statecraft {

inline std::filesystem::path SaveFile(const std::filesystem::path& state_folder) {
  return state_folder / "saves.sqlite3";
}

/// Opens the file, making it if there is none. Throws std::runtime_error, leaving it untouched, if
/// it is damaged, is something else, or is from a newer server.
std::unique_ptr<SaveBackend> OpenSqliteSaves(const std::filesystem::path& file,
                                             const std::string& game);

}  // namespace statecraft
