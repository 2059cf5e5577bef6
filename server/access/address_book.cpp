#include "server/access/address_book.h"

#include <algorithm>

namespace statecraft {

AddressBook::AddressBook(uint32_t most_connections, std::vector<AddressRange> trusted)
    : most_connections_(most_connections),
      handshakes_(std::max(most_connections / 8, 4U), int64_t{2} * most_connections),
      downloads_(std::max(most_connections / 32, 1U), int64_t{2} * most_connections),
      trusted_(std::move(trusted)) {}

AddressBook::Entry* AddressBook::Find(const Ip& ip, Time now) {
  if (IsLoopback(ip) ||
      std::ranges::any_of(trusted_, [&](const AddressRange& it) { return it.Holds(ip); }))
    return nullptr;
  if (entries_.size() >= sweep_at_) {
    std::erase_if(entries_, [&](const auto& pair) {
      const Entry& it = pair.second;
      return it.lease.use_count() == 1 && it.handshakes.Untouched(now) &&
             it.failures.Untouched(now) && it.downloads.Untouched(now);
    });
    sweep_at_ = 2 * entries_.size() + 64;
  }
  return &entries_[AddressRange::Of(ip)];
}

std::expected<AddressBook::Lease, AddressBook::Excess> AddressBook::Connect(const Ip& ip,
                                                                            Time now) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = Find(ip, now);
  if (entry == nullptr) return Lease();
  if (entry->lease.use_count() > most_connections_) return std::unexpected(Excess::kConnections);
  if (!entry->handshakes.Take(handshakes_, now)) return std::unexpected(Excess::kHandshakes);
  return entry->lease;
}

bool AddressBook::MayTry(const Ip& ip, Time now) {
  const std::scoped_lock lock(mutex_);
  const Entry* entry = Find(ip, now);
  return entry == nullptr || entry->failures.Has(kFailures, now);
}

void AddressBook::NoteFailure(const Ip& ip, Time now) {
  const std::scoped_lock lock(mutex_);
  if (Entry* entry = Find(ip, now)) entry->failures.Spend(kFailures, now);
}

bool AddressBook::MayDownload(const Ip& ip, Time now) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = Find(ip, now);
  return entry == nullptr || entry->downloads.Take(downloads_, now);
}

}  // namespace statecraft
