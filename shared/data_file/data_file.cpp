#include "shared/data_file/data_file.h"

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

}  // namespace statecraft
