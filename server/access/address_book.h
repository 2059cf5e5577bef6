#pragma once

#include <expected>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "server/access/address_range.h"
#include "shared/base/token_bucket.h"

namespace statecraft {

/// The limits on each address that has proved itself. Safe from any thread.
class AddressBook {
 public:
  /// Counts as one of its address's connections for as long as it lives.
  using Lease = std::shared_ptr<void>;
  /// A place in an address's line, for as long as it lives.
  using Place = std::shared_ptr<void>;
  enum class Excess : uint8_t { kHandshakes, kConnections };

  /// Wrong passwords and invite codes.
  static constexpr Rate kFailures{1, 30};

  /// An address may also shake hands, and download, twice `most_connections` times at once.
  /// Loopback and the `trusted` have no limits.
  AddressBook(uint32_t most_connections, std::vector<AddressRange> trusted);

  std::expected<Lease, Excess> Connect(const Ip& ip, Time now);
  bool Trusts(const Ip& ip) const;
  /// Whether a secret may be tried now. If not, `place` keeps its turn for the next call, so that
  /// somebody who guesses from the same address delays it and cannot shut it out.
  bool MayTry(const Ip& ip, Place& place, Time now);
  void NoteFailure(const Ip& ip, Time now);
  bool MayDownload(const Ip& ip, Time now);

  uint32_t most_connections() const { return most_connections_; }

 private:
  struct Entry {
    /// Its other owners are the leases.
    Lease lease = std::make_shared<char>();
    TokenBucket handshakes;
    TokenBucket failures;
    TokenBucket downloads;
    std::list<std::weak_ptr<void>> line;
  };

  /// Null for an address that has no limits. Needs the lock.
  Entry* Find(const Ip& ip, Time now);

  const uint32_t most_connections_;
  const Rate handshakes_;
  const Rate downloads_;
  const std::vector<AddressRange> trusted_;
  std::mutex mutex_;
  std::map<AddressRange, Entry> entries_;
  size_t sweep_at_ = 0;
};

}  // namespace statecraft
