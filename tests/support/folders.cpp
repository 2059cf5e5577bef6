#include "tests/support/folders.h"

#include <cstdlib>
#include <fstream>

namespace statecraft {

namespace fs = std::filesystem;

fs::path SourceFolder() { return STATECRAFT_SOURCE; }

fs::path ProgramFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::optional<fs::path> SamplesFolder() {
  const char* folder = std::getenv("STATECRAFT_SAMPLES");  // NOLINT(concurrency-mt-unsafe)
  return folder != nullptr && *folder != '\0' ? std::optional<fs::path>(folder) : std::nullopt;
}

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "statecraft-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::Write(const fs::path& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace statecraft
