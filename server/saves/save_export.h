#pragma once

#include <string>
#include <string_view>

#include "server/saves/save_file.h"

namespace statecraft {

/// One player's progress as a line of JSON, without its line break.
std::string ExportLine(const std::string& game, const std::string& player_id,
                       const SaveRecord& record);

/// Reads such lines, from the file `name`. A line with no time is as of now. Throws
/// std::runtime_error, naming the first line that is wrong.
GameSaves ReadExport(std::string_view text, const std::string& name);

}  // namespace statecraft
