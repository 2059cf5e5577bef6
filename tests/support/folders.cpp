#include "tests/support/folders.h"

#include <cstdlib>

namespace statecraft {

namespace fs = std::filesystem;

fs::path SourceFolder() { return STATECRAFT_SOURCE; }

fs::path ProgramFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::optional<fs::path> SamplesFolder() {
  const char* folder = std::getenv("STATECRAFT_SAMPLES");  // NOLINT(concurrency-mt-unsafe)
  return folder != nullptr && *folder != '\0' ? std::optional<fs::path>(folder) : std::nullopt;
}

}  // namespace statecraft
