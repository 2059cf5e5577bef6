#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <variant>

#include "server/host/address_book.h"
#include "server/host/applicant.h"
#include "server/host/bans.h"
#include "server/host/counters.h"
#include "shared/net/keys.h"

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

  /// `handshake_hash` is of the connection that the request came on. Tokens run out by the
  /// calendar, and not by `now`.
  std::variant<Applicant, Refusal> Review(const wire::Join& request, const Key& handshake_hash,
                                          const Ip& from, Time now);

 private:
  std::optional<Refusal> CheckSecrets(const wire::Join& request, Applicant& applicant) const;
  std::optional<Refusal> CheckToken(const std::string& token, Applicant& applicant) const;

  const AdmissionSettings settings_;
  AddressBook addresses_;
  mutable std::mutex mutex_;
  std::shared_ptr<const BanList> bans_ = std::make_shared<const BanList>();
};

}  // namespace statecraft
