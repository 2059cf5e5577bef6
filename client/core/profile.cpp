#include "client/core/profile.h"

#include <fmt/format.h>

#include <stdexcept>

#include "shared/base/text.h"
#include "shared/net/key_file.h"

namespace statecraft {

Profile::Profile(const std::filesystem::path& state_folder, const std::string& name) {
  constexpr int kMostAtOnce = 1000;
  // Hashed, as a name may hold anything.
  const std::string stem = ToHex(HashOf(Fold(Trim(name)))).substr(0, 16);
  for (int number = 1; number <= kMostAtOnce; ++number) {
    const std::filesystem::path file =
        state_folder / "players" / fmt::format("{}-{}.key", stem, number);
    lock_ = std::make_unique<FileLock>(file.string() + ".lock", false);
    if (!lock_->held()) continue;
    key_ = KeepKey(file, "statecraft-player-key", RandomKey());
    return;
  }
  throw std::runtime_error(fmt::format("cannot lock any of the player's keys in {}",
                                       (state_folder / "players").string()));
}

}  // namespace statecraft
