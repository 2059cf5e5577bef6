#include "shared/platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <tuple>

#include "shared/base/format.h"

namespace statecraft {

namespace fs = std::filesystem;

namespace {

std::runtime_error CannotWrite(const fs::path& path, const std::error_code& error) {
  return std::runtime_error(Format("cannot write {}: {}", path.string(), error.message()));
}

void Write(const fs::path& path, std::string_view content, std::ios::openmode mode) {
  if (!(std::ofstream(path, mode) << content << std::flush))
    throw CannotWrite(path, {errno, std::generic_category()});
}

// A command that root runs would otherwise leave files that the service cannot read.
void TakeFoldersOwner(const fs::path& path) {
  struct stat folder{};
  if (geteuid() != 0 || stat(fs::absolute(path).parent_path().c_str(), &folder) != 0) return;
  // Some file systems have no owners to give.
  std::ignore = lchown(path.c_str(), folder.st_uid, folder.st_gid);
}

void MakeFolderOf(const fs::path& path) {
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code error;
  if (fs::is_directory(folder, error)) return;
  MakeFolderOf(folder);
  if (fs::create_directory(folder, error)) TakeFoldersOwner(folder);
  if (error) throw CannotWrite(path, error);
}

// Writes a draft, and has `name` give it its name.
void Publish(const fs::path& path, std::string_view content, Durability durability,
             int (*name)(const char*, const char*)) {
  MakeFolderOf(path);
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) throw CannotWrite(path, {errno, std::generic_category()});
  TakeFoldersOwner(draft);
  const bool syncs = durability == Durability::kOnDisk;
  // A short write sets no error of its own.
  errno = ENOSPC;
  const bool made = write(file, content.data(), content.size()) == std::ssize(content) &&
                    (!syncs || fsync(file) == 0) && name(draft.c_str(), path.c_str()) == 0;
  const std::error_code error(errno, std::generic_category());
  close(file);
  unlink(draft.c_str());
  if (!made) throw CannotWrite(path, error);
  const int folder =
      syncs ? open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace

std::string ReadFile(const fs::path& path, size_t most_bytes) {
  const auto fail = [&](std::string_view why) {
    return std::runtime_error(Format("cannot read {}: {}", path.string(), why));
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
      throw fail(Format("it is over the limit of {} KiB", most_bytes / 1024));
    }
  }
  if (file.bad()) throw fail(std::generic_category().message(errno));
  return content;
}

void WriteFile(const fs::path& path, std::string_view content) {
  Write(path, content, std::ios::trunc);
}

void AppendToFile(const fs::path& path, std::string_view content) {
  Write(path, content, std::ios::app);
}

fs::path CommonFolder(const std::set<fs::path>& paths) {
  fs::path root = paths.begin()->parent_path();
  for (const fs::path& path : paths) {
    while (*path.lexically_relative(root).begin() == "..") root = root.parent_path();
  }
  return root;
}

void CheckWritable(const fs::path& path) { AppendToFile(path, ""); }

void CreatePrivateFile(const fs::path& path, std::string_view content, Durability durability) {
  // Unlike a rename, a link cannot replace what another process has just made.
  Publish(path, content, durability, [](const char* draft, const char* name) {
    return link(draft, name) == 0 || errno == EEXIST ? 0 : -1;
  });
}

void ReplacePrivateFile(const fs::path& path, std::string_view content) {
  Publish(path, content, Durability::kOnDisk, std::rename);
}

FileLock::FileLock(const fs::path& path, bool wait) {
  MakeFolderOf(path);
  file_ = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file_ < 0) throw CannotWrite(path, {errno, std::generic_category()});
  TakeFoldersOwner(path);
  held_ = flock(file_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

FileLock::~FileLock() { close(file_); }

std::string Environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr ? value : "";
}

namespace {

fs::path UserFolder(const char* xdg_name, const char* under_home) {
  if (const fs::path folder = Environment(xdg_name); folder.is_absolute())
    return folder / "statecraft";
  if (const fs::path home = Environment("HOME"); !home.empty())
    return home / under_home / "statecraft";
  throw std::runtime_error(Format("neither {} nor HOME is set; give --state-dir", xdg_name));
}

}  // namespace

fs::path StateFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder("XDG_STATE_HOME", ".local/state") : chosen;
}

fs::path CacheFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder("XDG_CACHE_HOME", ".cache") : chosen / "cache";
}

}  // namespace statecraft
