#include "shared/data_file/data_file.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {

std::optional<std::string> ReadContentFile(const std::filesystem::path& path, size_t most_bytes,
                                           Place named_at, Problems& problems) {
  problems.paths().insert(path);
  try {
    // Opening a pipe or a device could wait for ever.
    if (std::filesystem::is_other(path)) {
      throw std::runtime_error("cannot read " + path.string() + ": it is not a plain file");
    }
    std::string content = ReadFile(path, most_bytes);
    if (problems.contents()) problems.contents()->emplace(path, content);
    return content;
  } catch (const std::runtime_error& error) {
    problems.Error(named_at, error.what());
    return std::nullopt;
  }
}

std::map<std::string, std::filesystem::path> ListFiles(const std::filesystem::path& folder,
                                                       std::string_view extension, Place named_at,
                                                       Problems& problems) {
  std::map<std::string, std::filesystem::path> files;
  std::error_code missing;
  problems.paths().insert(folder);
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().stem().string();
    // Editors and macOS leave hidden files beside the real ones.
    if (name.starts_with('.') || Fold(entry.path().extension().string()) != extension) continue;
    const std::string where = folder.filename().string();
    if (!IsPlainText(name)) {
      problems.Error(named_at, Format("the name of '{}' in {} is not UTF-8 text", name, where));
    } else if (!files.emplace(Fold(name), entry.path()).second) {
      problems.Error(named_at, Format("two {} are called '{}'; letter case does not count",
                                      where == "kinds" ? where : "files in " + where, name));
    }
  }
  return files;
}

}  // namespace statecraft
