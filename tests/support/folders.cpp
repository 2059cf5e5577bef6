#include "tests/support/folders.h"

#include "shared/platform/files.h"

namespace statecraft {

namespace fs = std::filesystem;

fs::path SourceFolder() { return STATECRAFT_SOURCE; }

fs::path ProgramFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::optional<fs::path> SamplesFolder() {
  const std::string folder = Environment("STATECRAFT_SAMPLES");
  return folder.empty() ? std::nullopt : std::optional<fs::path>(folder);
}

}  // namespace statecraft
