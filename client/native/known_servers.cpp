#include "client/native/known_servers.h"

#include <algorithm>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/key_file/key_file.h"
#include "shared/platform/files.h"

namespace statecraft {

std::optional<std::string> CheckPinnedKey(const std::filesystem::path& state_folder,
                                          const HostPort& server, const Key& key) {
  std::string name = Format("{}_{}", Fold(server.host), server.port);
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\' || c == ':'; }, '_');
  const std::filesystem::path path = state_folder / "known_servers" / PathFromUtf8(name);
  try {
    if (KeepKey(path, "statecraft-server-key", key) == key) return std::nullopt;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return Format(
      "the server's key has changed, so this may be an impostor; if you expected that, delete {}",
      ToUtf8(path));
}

}  // namespace statecraft
