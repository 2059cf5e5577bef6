#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "shared/base/named_values.h"

namespace statecraft {

/// All of one player's saved progress in one game. It is written whole or not at all.
struct SaveRecord {
  NamedValues values;
  /// When it last changed, in microseconds since 1970, and always later than the record that it was
  /// made from. It is 0 in what release 0.1.0 wrote.
  int64_t changed = 0;
  /// When a host last deleted or replaced it. No value from before then comes back.
  int64_t cleared = 0;

  bool operator==(const SaveRecord&) const = default;

  /// This one as of now, with `changes` added.
  SaveRecord With(const NamedValues& changes) const;
  /// One that takes this one's place, and has only `replacement`.
  SaveRecord Replaced(const NamedValues& replacement) const;
};

/// By player id.
using SaveRecords = std::map<std::string, SaveRecord>;

/// The newer of two copies, or else the first, with any values that only the other has.
SaveRecord Merged(const SaveRecord& first, const SaveRecord& second);

/// Release 0.1.0 kept only a hash of each id in Redis. Such a record goes by this stand-in until
/// its player next joins. No real id has a control character.
inline std::string StandInFor(const std::string& hash) { return '\n' + hash; }
inline bool IsStandIn(const std::string& player_id) { return player_id.starts_with('\n'); }
/// The hash of an id, or the one in a stand-in.
std::string PlayerHash(const std::string& player_id);

}  // namespace statecraft
