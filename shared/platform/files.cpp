#include "shared/platform/files.h"

#include <fstream>
#include <stdexcept>
#include <system_error>

#include "shared/base/format.h"
#include "shared/platform/system.h"

namespace statecraft {

namespace fs = std::filesystem;

namespace {

std::runtime_error CannotWrite(const fs::path& path, const std::error_code& error) {
  return std::runtime_error(Format("cannot write {}: {}", ToUtf8(path), error.message()));
}

void Write(const fs::path& path, std::string_view content, std::ios::openmode mode) {
  if (!(std::ofstream(path, mode | std::ios::binary) << content << std::flush))
    throw CannotWrite(path, {errno, std::generic_category()});
}

void MakeFolderOf(const fs::path& path) {
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code error;
  // A drive that does not exist is its own parent.
  if (fs::is_directory(folder, error) || folder == folder.parent_path()) return;
  MakeFolderOf(folder);
  if (fs::create_directory(folder, error)) TakeFoldersOwner(folder);
  if (error) throw CannotWrite(path, error);
}

void Publish(const fs::path& path, std::string_view content, IfPresent if_present,
             Durability durability) {
  MakeFolderOf(path);
  if (const std::error_code error = PublishFile(path, content, if_present, durability))
    throw CannotWrite(path, error);
}

}  // namespace

std::string ReadFile(const fs::path& path, size_t most_bytes) {
  const auto fail = [&](std::string_view why) {
    return std::runtime_error(Format("cannot read {}: {}", ToUtf8(path), why));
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
  Publish(path, content, IfPresent::kKeep, durability);
}

void ReplacePrivateFile(const fs::path& path, std::string_view content) {
  Publish(path, content, IfPresent::kReplace, Durability::kOnDisk);
}

FileLock::FileLock(const fs::path& path, bool wait) try {
  MakeFolderOf(path);
  file_ = OpenToLock(path);
  TakeFoldersOwner(path);
  held_ = Lock(file_, wait);
} catch (const std::system_error& error) {
  throw CannotWrite(path, error.code());
}

FileLock::~FileLock() { CloseAndUnlock(file_); }

fs::path PathFromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string ToUtf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

fs::path StateFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder(Purpose::kState) : chosen;
}

fs::path CacheFolder(const fs::path& chosen) {
  return chosen.empty() ? UserFolder(Purpose::kCache) : chosen / "cache";
}

}  // namespace statecraft
