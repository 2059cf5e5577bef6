#pragma once

#include <expected>
#include <memory>
#include <mutex>
#include <string>

#include "server/access/address_book.h"
#include "server/access/bans.h"
#include "server/access/join_request.h"
#include "server/access/refusal.h"
#include "shared/transport/keys.h"

namespace statecraft {

namespace wire {
class Join;
}

struct AdmissionSettings {
  /// With neither of these, anyone may join.
  std::string password;
  std::string token_secret;
  uint32_t most_per_address = 256;
  std::vector<AddressRange> trusted;
};

/// Decides who may join. Safe from any thread.
class Admission {
 public:
  explicit Admission(const AdmissionSettings& settings)
      : settings_(settings), addresses_(settings.most_per_address, settings.trusted) {}

  AddressBook& addresses() { return addresses_; }
  std::shared_ptr<const BanList> bans() const;
  void set_bans(BanList bans);

  /// Whether it tries a secret, and so must wait for AddressBook::MayTry.
  bool Guesses(const wire::Join& join) const;
  /// `handshake_hash` is of the connection that the request came on. Tokens run out by the
  /// calendar.
  std::expected<JoinRequest, Refusal> Review(const wire::Join& join, const Key& handshake_hash,
                                             const Ip& from) const;

 private:
  Verdict CheckSecrets(const wire::Join& join, JoinRequest& request) const;
  Verdict CheckToken(const std::string& token, JoinRequest& request) const;

  const AdmissionSettings settings_;
  AddressBook addresses_;
  mutable std::mutex mutex_;
  std::shared_ptr<const BanList> bans_ = std::make_shared<const BanList>();
};

}  // namespace statecraft
