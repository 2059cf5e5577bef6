#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "shared/platform/temp_folder.h"

namespace statecraft {

/// The checkout.
std::filesystem::path SourceFolder();
/// Where the built programs are.
std::filesystem::path ProgramFolder();
/// Other people's sample files, if STATECRAFT_SAMPLES says where they are.
std::optional<std::filesystem::path> SamplesFolder();

}  // namespace statecraft
