#include "server/host/identity.h"

#include "shared/net/key_file.h"

namespace statecraft {

KeyPair LoadIdentity(const std::filesystem::path& state_folder) {
  return KeyPair::FromSecret(
      KeepKey(state_folder / "server.key", "statecraft-secret-key", RandomKey()));
}

}  // namespace statecraft
