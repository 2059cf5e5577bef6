#include "server/replication/change_log.h"

namespace statecraft {

void ChangeLog::Open(uint32_t slot) {
  if (slot >= ends_.size()) {
    ends_.resize(slot + 1);
    changed_steps_.resize(slot + 1);
  }
  ends_[slot] = 0;
}

void ChangeLog::Append(uint32_t slot, uint32_t step, RecordType type, uint8_t flags,
                       const WordWriter& body) {
  const uint64_t end = records_.next() + 1;
  const bool linked = ends_[slot] > records_.first();
  records_.Push({.step = step,
                 .back = linked ? static_cast<uint32_t>(end - ends_[slot]) : 0,
                 .first_word = static_cast<uint32_t>(words_.next()),
                 .words = static_cast<uint8_t>(body.words().size()),
                 .bytes = static_cast<uint8_t>(body.wire_bytes()),
                 .type = type,
                 .flags = flags});
  for (const uint32_t word : body.words()) words_.Push(word);
  ends_[slot] = end;
  if ((flags & kReset) == 0) changed_steps_[slot] = step;
}

void ChangeLog::DropThrough(uint32_t step) {
  while (!records_.empty() && records_.front().step <= step) {
    words_.PopBefore(words_.first() + records_.front().words);
    records_.Pop();
  }
}

}  // namespace statecraft
