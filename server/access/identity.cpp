#include "server/access/identity.h"

#include "shared/key_file/key_file.h"

namespace statecraft {

KeyPair LoadIdentity(const std::filesystem::path& state_folder) {
  return KeyPair::FromSecret(
      KeepKey(state_folder / "server.key", "statecraft-secret-key", RandomKey()));
}

}  // namespace statecraft
