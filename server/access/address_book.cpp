#include "server/access/address_book.h"

#include <algorithm>

namespace statecraft {

AddressBook::AddressBook(uint32_t most_connections, std::vector<AddressRange> trusted)
    : most_connections_(most_connections),
      handshakes_(std::max(most_connections / 8, 4U), int64_t{2} * most_connections),
      downloads_(std::max(most_connections / 32, 1U), int64_t{2} * most_connections),
      trusted_(std::move(trusted)) {}

bool AddressBook::Trusts(const Ip& ip) const {
  return IsLoopback(ip) ||
         std::ranges::any_of(trusted_, [&](const AddressRange& it) { return it.Holds(ip); });
}

AddressBook::Entry* AddressBook::Find(const Ip& ip, Time now) {
  if (Trusts(ip)) return nullptr;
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

bool AddressBook::MayTry(const Ip& ip, Place& place, Time now) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = Find(ip, now);
  if (entry == nullptr) return true;
  std::list<std::weak_ptr<void>>& line = entry->line;
  while (!line.empty() && line.front().expired()) line.pop_front();
  if (entry->failures.Has(kFailures, now) && (line.empty() || line.front().lock() == place)) {
    place.reset();
    return true;
  }
  if (!place) {
    line.remove_if([](const std::weak_ptr<void>& it) { return it.expired(); });
    line.emplace_back(place = std::make_shared<char>());
  }
  return false;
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
