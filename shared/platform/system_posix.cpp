// For Linux and macOS.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "shared/base/format.h"
#include "shared/platform/system.h"

namespace statecraft {

namespace {

// Unlike a rename, a link cannot replace what another process has just made.
bool NameIfFree(const char* draft, const char* name) {
  if (link(draft, name) == 0 || errno == EEXIST) return true;
  // exFAT and some network volumes have no links.
  return access(name, F_OK) == 0 || std::rename(draft, name) == 0;
}

}  // namespace

std::error_code PublishFile(const std::filesystem::path& path, std::string_view content,
                            IfPresent if_present, Durability durability) {
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return {errno, std::generic_category()};
  TakeFoldersOwner(draft);
  const bool syncs = durability == Durability::kOnDisk;
  // A short write sets no error of its own.
  errno = ENOSPC;
  const bool made =
      write(file, content.data(), content.size()) == std::ssize(content) &&
      (!syncs || fsync(file) == 0) &&
      (if_present == IfPresent::kKeep ? NameIfFree(draft.c_str(), path.c_str())
                                      : std::rename(draft.c_str(), path.c_str()) == 0);
  const std::error_code error(made ? 0 : errno, std::generic_category());
  close(file);
  unlink(draft.c_str());
  if (const int folder =
          made && syncs ? open(absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC) : -1;
      folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return error;
}

void TakeFoldersOwner(const std::filesystem::path& path) {
  struct stat folder{};
  if (geteuid() != 0 || stat(absolute(path).parent_path().c_str(), &folder) != 0) return;
  // Some file systems have no owners to give.
  std::ignore = lchown(path.c_str(), folder.st_uid, folder.st_gid);
}

intptr_t OpenToLock(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) throw std::system_error(errno, std::generic_category());
  return file;
}

bool Lock(intptr_t file, bool wait) {
  return flock(static_cast<int>(file), wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

void CloseAndUnlock(intptr_t file) { close(static_cast<int>(file)); }

std::string Environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr ? value : "";
}

std::filesystem::path UserFolder(Purpose purpose) {
  const bool state = purpose == Purpose::kState;
  const char* variable = state ? "XDG_STATE_HOME" : "XDG_CACHE_HOME";
#ifdef __APPLE__
  const char* usual = state ? "Library/Application Support" : "Library/Caches";
#else
  const char* usual = state ? ".local/state" : ".cache";
#endif
  if (const std::filesystem::path folder = Environment(variable); folder.is_absolute())
    return folder / "statecraft";
  if (const std::filesystem::path home = Environment("HOME"); !home.empty())
    return home / usual / "statecraft";
  throw std::runtime_error(Format("neither {} nor HOME is set; give --state-dir", variable));
}

void KeepLibraryLoaded() {
  // Elsewhere the linker has marked it so.
#ifdef __APPLE__
  if (Dl_info self{}; dladdr(reinterpret_cast<void*>(&KeepLibraryLoaded), &self) != 0)
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

void UseUtf8Console() {}

}  // namespace statecraft
