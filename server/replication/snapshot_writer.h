#pragma once

#include <vector>

#include "server/replication/feed.h"
#include "server/replication/viewpoint.h"

namespace statecraft {

/// An entity stays in view until it is this far outside, so that it does not flicker at the edge.
inline constexpr float kViewMarginMetres = 1;

/// Chooses the records of each client's snapshots. One serves all the rooms of a thread.
class SnapshotWriter {
 public:
  /// The most that the records of a snapshot take. The rest of a datagram is headers and the tag.
  static constexpr size_t kBudgetBytes = 1136;

  static constexpr size_t kNoBudget = SIZE_MAX;

  /// Where a client looks from, and its own character's slot if it has one.
  struct Eye {
    Vec2 feet;
    uint32_t own_slot = UINT32_MAX;
    bool sees_all = false;
    /// In a game with fog, the team whose sight it has.
    std::optional<uint8_t> team;
  };

  SnapshotWriter() : words_(kBudgetBytes) {}

  /// The records that a client has not acknowledged, valid until the next call.
  /// Call every kStepsPerSnapshot steps. What does not fit waits, the far and the recent longest.
  /// The two most urgent entities may overrun `budget`, up to kBudgetBytes, so that none is too
  /// large ever to go. With a budget of 0 nothing goes, and no snapshot need be sent. A recording
  /// gives kNoBudget.
  Words Write(Feed& feed, const Eye& eye, Viewpoint& viewpoint, size_t budget = kBudgetBytes);
  /// How much of the budget the last call left.
  size_t spare_bytes() const { return budget_ - std::min(bytes_, budget_); }

 private:
  using Exception = Viewpoint::Exception;

  /// By slot, and only during a call.
  struct Mark {
    /// One more than its index in the exceptions, or 0.
    uint32_t exception = 0;
    /// Compared with `call_`.
    uint32_t stamp = 0;
  };

  void TakeAcknowledgements();
  void UpdateView();
  void Enter(uint32_t slot);
  void Leave(uint32_t slot);
  Exception& ExceptionFor(uint32_t slot);

  void ListDue();
  void SortDue();
  /// False, writing nothing, if it does not fit.
  bool WriteEntity(uint32_t slot, size_t budget);
  size_t Gather(uint32_t slot, const Exception& known);
  void StartOver(Exception& known);

  // Of the call in progress.
  Feed* feed_ = nullptr;
  Viewpoint* viewpoint_ = nullptr;
  Eye eye_;
  uint32_t now_ = 0;
  size_t budget_ = 0;

  uint32_t call_ = 0;
  std::vector<Mark> marks_;
  std::vector<uint32_t> due_;
  std::vector<std::pair<float, uint32_t>> ranked_;
  std::vector<const ChangeLog::Record*> chain_;
  std::vector<uint32_t> words_;
  size_t word_count_ = 0;
  size_t bytes_ = 0;
};

}  // namespace statecraft
