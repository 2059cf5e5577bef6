#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "shared/platform/files.h"
#include "shared/transport/keys.h"

namespace statecraft {

/// A player's key, kept on disk under a name of the user's choosing. A server knows the player's
/// seat, bans and saved progress by it.
///
/// Only one program holds a key at a time, so that two windows are two players: a second that opens
/// the same name gets that name's second key, and so on.
class Profile {
 public:
  /// Throws std::runtime_error if the key cannot be made or is damaged.
  Profile(const std::filesystem::path& state_folder, const std::string& name);

  const Key& key() const { return key_; }

 private:
  std::unique_ptr<FileLock> lock_;
  Key key_{};
};

}  // namespace statecraft
