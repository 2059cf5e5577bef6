#include "shared/key_file/key_file.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {

Key KeepKey(const std::filesystem::path& path, std::string_view label, const Key& fresh) {
  const std::string opening = Format("{} 1 ", label);
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable))
    CreatePrivateFile(path, opening + ToHex(fresh) + "\n");
  const std::string content = ReadFile(path, 4096);
  if (content.starts_with(opening)) {
    if (const auto key = KeyFromHex(Trim(std::string_view(content).substr(opening.size()))))
      return *key;
  }
  throw std::runtime_error(
      Format("{} is damaged or from a newer version: expected '{}' and 64 hex digits", ToUtf8(path),
             Trim(opening)));
}

}  // namespace statecraft
