#include "client/native/profile.h"

#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/key_file/key_file.h"

namespace statecraft {

Profile::Profile(const std::filesystem::path& state_folder, const std::string& name) {
  constexpr int kMostAtOnce = 1000;
  // Hashed, as a name may hold anything.
  const std::string stem = ToHex(HashOf(Fold(Trim(name)))).substr(0, 16);
  for (int number = 1; number <= kMostAtOnce; ++number) {
    const std::filesystem::path file = state_folder / "players" / Format("{}-{}.key", stem, number);
    lock_ = std::make_unique<FileLock>(std::filesystem::path(file) += ".lock", false);
    if (!lock_->held()) continue;
    key_ = KeepKey(file, "statecraft-player-key", RandomKey());
    return;
  }
  throw std::runtime_error(
      Format("cannot lock any of the player's keys in {}", ToUtf8(state_folder / "players")));
}

}  // namespace statecraft
