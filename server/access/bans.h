#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "server/access/address_range.h"
#include "server/access/refusal.h"

namespace statecraft {

/// Who may not join, each with a reason that may be empty.
struct BanList {
  static constexpr size_t kLongestReason = 200;

  std::map<AddressRange, std::string> addresses;
  std::map<std::string, std::string> players;

  /// Refuses if either is banned. A player who is not yet known has an empty id.
  Verdict Check(const Ip& ip, const std::string& player_id = {}) const;
};

/// A ban to add or lift, as a host has typed it. Either of the first two may be empty.
struct BanChange {
  std::string address;
  std::string player;
  std::string reason;
  bool lifts = false;

  /// Throws std::runtime_error if it is malformed, or there is no such ban to lift.
  void ApplyTo(BanList& bans) const;
};

/// The file that a state folder keeps its bans in.
std::filesystem::path BanFile(const std::filesystem::path& state_folder);

/// Nobody is banned if there is no such file. Throws std::runtime_error, naming each line that is
/// wrong.
BanList ReadBans(const std::filesystem::path& file);

/// Reads the file, has `change` change it, and replaces it whole, with other writers kept out
/// meanwhile. Throws std::runtime_error, leaving the file as it was.
BanList ChangeBans(const std::filesystem::path& file, const std::function<void(BanList&)>& change);

}  // namespace statecraft
