#include "shared/base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace statecraft {

namespace fs = std::filesystem;

namespace {

std::runtime_error CannotWrite(const fs::path& path, const std::error_code& error) {
  return std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

void Write(const fs::path& path, std::string_view content, std::ios::openmode mode) {
  if (!(std::ofstream(path, mode) << content << std::flush))
    throw CannotWrite(path, {errno, std::generic_category()});
}

}  // namespace

std::string ReadFile(const fs::path& path, size_t most_bytes) {
  const auto fail = [&](std::string_view why) {
    return std::runtime_error(fmt::format("cannot read {}: {}", path.string(), why));
  };
  if (fs::is_directory(path)) throw fail("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw fail(std::generic_category().message(errno));
  // In pieces, as a pipe has no size to ask for.
  constexpr size_t kPiece = size_t{64} * 1024;
  std::string content;
  while (file) {
    const size_t size = content.size();
    content.resize(size + kPiece);
    file.read(content.data() + size, kPiece);
    content.resize(size + file.gcount());
    if (content.size() > most_bytes) {
      throw fail(fmt::format("it is over the limit of {} KiB", most_bytes / 1024));
    }
  }
  if (file.bad()) throw fail(std::generic_category().message(errno));
  return content;
}

void WriteFile(const fs::path& path, std::string_view content) {
  Write(path, content, std::ios::trunc);
}

void CheckWritable(const fs::path& path) { Write(path, "", std::ios::app); }

void CreatePrivateFile(const fs::path& path, std::string_view content) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) throw CannotWrite(path, error);
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) throw CannotWrite(path, {errno, std::generic_category()});
  // Unlike a rename, a link cannot replace what another process has just made.
  const bool made = write(file, content.data(), content.size()) == std::ssize(content) &&
                    fsync(file) == 0 && (link(draft.c_str(), path.c_str()) == 0 || errno == EEXIST);
  error.assign(errno, std::generic_category());
  close(file);
  unlink(draft.c_str());
  if (!made) throw CannotWrite(path, error);
}

namespace {

fs::path UserFolder(const char* xdg_name, const char* under_home) {
  const auto variable = [](const char* name) -> fs::path {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
    return value != nullptr ? value : "";
  };
  if (const fs::path folder = variable(xdg_name); folder.is_absolute())
    return folder / "statecraft";
  if (const fs::path home = variable("HOME"); !home.empty())
    return home / under_home / "statecraft";
  throw std::runtime_error(fmt::format("neither {} nor HOME is set; give --state-dir", xdg_name));
}

}  // namespace

fs::path StateFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder("XDG_STATE_HOME", ".local/state") : chosen;
}

fs::path CacheFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder("XDG_CACHE_HOME", ".cache") : chosen / "cache";
}

}  // namespace statecraft
