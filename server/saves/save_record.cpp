#include "server/saves/save_record.h"

#include <algorithm>

#include "server/redis/redis.h"
#include "shared/base/clock.h"

namespace statecraft {

SaveRecord SaveRecord::With(const NamedValues& changes) const {
  SaveRecord next{changes, std::max(static_cast<int64_t>(UnixSeconds() * 1e6), changed + 1),
                  cleared};
  next.values.insert(values.begin(), values.end());
  return next;
}

SaveRecord SaveRecord::Replaced(const NamedValues& replacement) const {
  const int64_t now = With({}).changed;
  return {replacement, now, now};
}

SaveRecord Merged(const SaveRecord& first, const SaveRecord& second) {
  const bool second_wins = second.changed > first.changed;
  SaveRecord newer = second_wins ? second : first;
  const SaveRecord& older = second_wins ? first : second;
  if (older.changed >= newer.cleared) newer.values.insert(older.values.begin(), older.values.end());
  newer.cleared = std::max(newer.cleared, older.cleared);
  return newer;
}

std::string PlayerHash(const std::string& player_id) {
  return IsStandIn(player_id) ? player_id.substr(1) : RedisName(player_id);
}

}  // namespace statecraft
