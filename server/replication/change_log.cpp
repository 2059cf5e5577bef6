#include "server/replication/change_log.h"

namespace statecraft {

void ChangeLog::Open(uint32_t slot) {
  if (slot >= newest_.size()) {
    newest_.resize(slot + 1);
    changed_steps_.resize(slot + 1);
  }
  newest_[slot] = {};
}

void ChangeLog::Append(uint32_t slot, uint32_t step, RecordType type, uint8_t flags,
                       const WordWriter& body) {
  const uint64_t end = records_.next() + 1;
  const Link back = newest_[slot].end > records_.first() ? newest_[slot] : Link{end};
  records_.Push({.step = step,
                 .back = static_cast<uint32_t>(end - back.end),
                 .back_step = back.step,
                 .first_word = static_cast<uint32_t>(words_.next()),
                 .words = static_cast<uint8_t>(body.words().size()),
                 .bytes = static_cast<uint8_t>(body.wire_bytes()),
                 .type = type,
                 .flags = flags});
  for (const uint32_t word : body.words()) words_.Push(word);
  newest_[slot] = {end, step};
  if ((flags & kReset) == 0) changed_steps_[slot] = step;
}

void ChangeLog::DropThrough(uint32_t step) {
  while (!records_.empty() && records_.front().step <= step) {
    words_.PopBefore(words_.first() + records_.front().words);
    records_.Pop();
  }
}

}  // namespace statecraft
