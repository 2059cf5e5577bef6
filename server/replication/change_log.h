#pragma once

#include <cstdint>
#include <vector>

#include "shared/base/prefetch.h"
#include "shared/base/ring.h"
#include "shared/protocol/records.h"

namespace statecraft {

/// The records of a room's last kHistorySteps, each encoded once, and linked by entity.
class ChangeLog {
 public:
  enum Flag : uint8_t {
    /// Part of a reset, which is only for the clients that begin with it.
    kReset = 1,
    kOwnerOnly = 2,
  };

  struct Record {
    uint32_t step = 0;
    /// How many records back the same entity's last one is, and its step; 0 if there is none. With
    /// the step here, a search never has to load a record that is too old, and has gone cold.
    uint32_t back = 0;
    uint32_t back_step = 0;
    /// The low bits of the number of its first word.
    uint32_t first_word = 0;
    uint8_t words = 0;
    uint8_t bytes = 0;
    RecordType type = RecordType::kMotion;
    uint8_t flags = 0;
  };

  /// Begins a new entity in `slot`.
  void Open(uint32_t slot);
  void Append(uint32_t slot, uint32_t step, RecordType type, uint8_t flags, const WordWriter& body);
  void DropThrough(uint32_t step);

  void Warm() const {
    PrefetchAll(newest_);
    PrefetchAll(changed_steps_);
    if (records_.empty()) return;
    // The records of the last step or so, and the places for the next.
    for (const int offset : {-4, 0, 4}) __builtin_prefetch(&records_[records_.next() + offset]);
    for (const int offset : {-16, 0, 16}) {
      if (!words_.empty()) __builtin_prefetch(&words_[words_.next() + offset]);
    }
  }

  /// The last step at which the entity changed.
  uint32_t changed_step(uint32_t slot) const { return changed_steps_[slot]; }
  uint32_t word(const Record& record, size_t index) const {
    return words_[record.first_word + index];
  }

  /// Calls `visit(record)` for each of an entity's records after `step`, newest first.
  template <typename Visit>
  void ForEachAfter(uint32_t slot, uint32_t step, Visit visit) const {
    for (Link link = newest_[slot]; link.step > step && link.end > records_.first();) {
      const Record& record = records_[link.end - 1];
      visit(record);
      link = {link.end - record.back, record.back_step};
    }
  }

 private:
  struct Link {
    /// One more than the record's number.
    uint64_t end = 0;
    uint32_t step = 0;
  };

  Ring<Record> records_;
  Ring<uint32_t> words_;
  /// By slot.
  std::vector<Link> newest_;
  std::vector<uint32_t> changed_steps_;
};

}  // namespace statecraft
