#pragma once

#include <map>
#include <vector>

#include "tests/support/match.h"

namespace statecraft {

/// Keeps the entities of a match's first room as they were at recent steps, and holds clients to
/// them. A difference fails the test.
class Auditor {
 public:
  /// It takes the match's `on_step`.
  explicit Auditor(Match& match);

  /// Checks each of the client's snapshots. What a snapshot tells of must be right. With `whole`,
  /// so must everything else in view, unless a newcomer's snapshot was too full for it.
  void Watch(TestClient& client, bool whole = true);
  /// Checks everything in view, as of the replica's step.
  void CompareAll(const Replica& replica);
  void CompareTold(const Replica& replica);

  int snapshots() const { return snapshots_; }

 private:
  Match& match_;
  std::map<uint32_t, std::vector<Entity>> truth_;
  std::map<const TestClient*, uint32_t> first_steps_;
  int snapshots_ = 0;
};

}  // namespace statecraft
