// A snapshot holds, for each entity in view, the records that the client has not acknowledged. For
// most entities those are simply the records after `acknowledged_step`. The rest have an Exception,
// for as long as they differ. One entity, with a snapshot every two steps:
//
//   100  It comes into view, long after its birth: Enter gives it an Exception that wants a reset.
//        StartOver logs its whole state at step 100, and sets `confirmed` to 99. The snapshot is
//        full, so it is deferred, and bit 0 of `missed` is set. It has been waiting since 100.
//   102  `missed` shifts left. Having waited, it ranks higher, and goes: the reset, and all since.
//   104  The client has acknowledged 100. That bit of `missed` is set, so this says nothing of the
//        entity, and it goes again from the reset. The client drops the records that it has.
//   106  The client has acknowledged 102, whose bit is clear, so `confirmed` is 102. No later
//   snapshot
//        left the entity out, so it is in step with the others, and the Exception is dropped.
//
// Had 104 deferred it, it would keep the Exception, with `confirmed` at 102: the client may yet
// acknowledge 104, which would say nothing of steps 103 and 104 for this entity. One that leaves
// has an Exception until a snapshot that says so is acknowledged. One that is further behind than
// the log reaches, or whose records would not fit any snapshot, starts over with a reset.

#include "server/replication/snapshot_writer.h"

#include <bit>
#include <cassert>
#include <ranges>

namespace statecraft {
namespace {

using Start = Viewpoint::Exception::Start;

// The most that a slot and a closing record take.
constexpr size_t kBlockOverhead = 6;

uint64_t Aged(uint64_t bits, uint32_t snapshots) { return snapshots < 64 ? bits << snapshots : 0; }

}  // namespace

Words SnapshotWriter::Write(Feed& feed, const Eye& eye, Viewpoint& viewpoint, size_t budget) {
  budget_ = budget;
  feed_ = &feed;
  viewpoint_ = &viewpoint;
  eye_ = eye;
  now_ = feed.room().step();
  assert(now_ >= viewpoint.written_step && viewpoint.written_step >= viewpoint.acknowledged_step);
  if (marks_.size() < feed.room().entities().size()) marks_.resize(feed.room().entities().size());

  TakeAcknowledgements();
  if ((feed.room().game().view && !eye.sees_all) || eye.team ||
      feed.roster_step() > viewpoint.written_step)
    UpdateView();
  ListDue();

  word_count_ = bytes_ = 0;
  if (budget == 0) {
    for (const uint32_t slot : due_) ExceptionFor(slot).missed |= 1;
  } else if (!std::ranges::all_of(due_, [&](uint32_t slot) { return WriteEntity(slot, budget); })) {
    word_count_ = bytes_ = 0;
    SortDue();
    // Everything after the first that does not fit waits too, or small ones could starve it.
    bool full = false;
    for (size_t rank = 0; rank < due_.size(); ++rank) {
      full = full || !WriteEntity(due_[rank], rank < 2 ? kBudgetBytes : budget);
      if (full) ExceptionFor(due_[rank]).missed |= 1;
    }
  }

  for (Exception& known : viewpoint.exceptions) {
    marks_[known.slot].exception = 0;
    if ((known.missed & 1) == 0) known.waiting_step = now_;
  }
  viewpoint.written_step = now_;
  return {words_.data(), word_count_};
}

void SnapshotWriter::TakeAcknowledgements() {
  Viewpoint& it = *viewpoint_;
  const uint32_t elapsed = (now_ - it.written_step) / kStepsPerSnapshot;
  std::erase_if(it.exceptions, [&](Exception& known) {
    if (const uint64_t delivered = it.acknowledged & ~known.missed; delivered != 0) {
      // The lowest bit is the newest snapshot that both had it and arrived.
      known.confirmed = it.written_step - std::countr_zero(delivered) * kStepsPerSnapshot;
      known.start = Start::kLog;
      // It is back in step if no later snapshot left it out. The mask is that bit and those below.
      const bool caught_up = (known.missed & (delivered ^ (delivered - 1))) == 0;
      if (known.left_step != 0 ? known.confirmed >= known.left_step : caught_up) return true;
    }
    known.missed = Aged(known.missed, elapsed);
    return false;
  });
  it.acknowledged = Aged(it.acknowledged, elapsed);
  for (size_t i = 0; i < it.exceptions.size(); ++i) marks_[it.exceptions[i].slot].exception = i + 1;
}

void SnapshotWriter::UpdateView() {
  const Simulation& room = feed_->room();
  std::vector<uint32_t>& in_view = viewpoint_->in_view;
  if (call_ > UINT32_MAX - 2) {
    for (Mark& mark : marks_) mark.stamp = 0;
    call_ = 0;
  }
  // Fresh stamps tell what was in view, and what still is, with no pass to clear them.
  const uint32_t was_seen = ++call_;
  const uint32_t is_seen = ++call_;
  for (const uint32_t slot : in_view) marks_[slot].stamp = was_seen;

  const std::optional<Vec2> range = eye_.sees_all ? std::nullopt : room.game().view;
  const Box view = Box::Around(eye_.feet, range.value_or(Vec2{}));
  const auto inside = [&](Vec2 at) { return !range || view.Contains(at); };
  const auto hidden = [&](uint32_t slot) { return eye_.team && feed_->Hides(slot, *eye_.team); };
  const auto consider = [&](uint32_t slot, Vec2 at) {
    if (hidden(slot)) return;
    if (marks_[slot].stamp != was_seen) {
      if (!inside(at)) return;
      in_view.push_back(slot);
      Enter(slot);
    }
    marks_[slot].stamp = is_seen;
  };
  if (range) {
    feed_->ForEachNear(view.Grown({kViewMarginMetres, kViewMarginMetres}), consider);
  } else {
    for (const uint32_t slot : room.present()) consider(slot, {});
  }
  std::erase_if(in_view, [&](uint32_t slot) {
    const bool gone = marks_[slot].stamp != is_seen;
    if (gone) Leave(slot);
    return gone;
  });
  for (const uint32_t slot : feed_->brief()) {
    if (feed_->life(slot).born_step + kStepsPerSnapshot <= now_ ||
        !inside(room.entities()[slot].body.feet) || hidden(slot))
      continue;
    Enter(slot);
    Leave(slot);
  }
}

Viewpoint::Exception& SnapshotWriter::ExceptionFor(uint32_t slot) {
  std::vector<Exception>& exceptions = viewpoint_->exceptions;
  if (marks_[slot].exception == 0) {
    exceptions.push_back({.slot = slot,
                          .id = feed_->life(slot).id,
                          .confirmed = viewpoint_->acknowledged_step,
                          .missed = 0,
                          .waiting_step = viewpoint_->written_step});
    marks_[slot].exception = exceptions.size();
  }
  return exceptions[marks_[slot].exception - 1];
}

void SnapshotWriter::Enter(uint32_t slot) {
  const Feed::Life& life = feed_->life(slot);
  // One that was born since the last snapshot is told from its birth, with its first events.
  // So is one whose scene has just begun, as the room may take a step more before it waits.
  const bool newborn =
      life.born_step + (viewpoint_->written_step == 0 ? 2 : 1) * kStepsPerSnapshot > now_;
  ExceptionFor(slot) = {.slot = slot,
                        .id = life.id,
                        .confirmed = life.born_step - 1,
                        .missed = ~uint64_t{1},
                        .waiting_step = now_,
                        .start = newborn ? Start::kLog : Start::kWantsReset};
}

void SnapshotWriter::Leave(uint32_t slot) {
  const uint32_t removed_step = feed_->life(slot).removed_step;
  ExceptionFor(slot).left_step = removed_step != 0 ? removed_step : now_;
}

void SnapshotWriter::ListDue() {
  const ChangeLog& log = feed_->log();
  const Viewpoint& it = *viewpoint_;
  due_.resize(it.in_view.size());
  size_t count = 0;
  // Without a branch: about one in ten has changed, and there is no guessing which.
  for (const uint32_t slot : it.in_view) {
    due_[count] = slot;
    count += log.changed_step(slot) > it.acknowledged_step ? 1 : 0;
  }
  due_.resize(count);
  if (it.exceptions.empty()) return;
  std::erase_if(due_, [&](uint32_t slot) { return marks_[slot].exception != 0; });
  for (const Exception& known : it.exceptions) {
    if (known.left_step != 0 || known.start != Start::kLog ||
        log.changed_step(known.slot) > known.confirmed) {
      due_.push_back(known.slot);
    }
  }
}

void SnapshotWriter::SortDue() {
  const std::span<const Entity> entities = feed_->room().entities();
  ranked_.clear();
  for (const uint32_t slot : due_) {
    const uint32_t index = marks_[slot].exception;
    const uint32_t since =
        index == 0 ? viewpoint_->written_step : viewpoint_->exceptions[index - 1].waiting_step;
    const Entity& entity = entities[slot];
    const float distance =
        entity.present && entity.kind->is_room ? 0 : Length(entity.body.feet - eye_.feet);
    // The lowest goes first: nearness counts for as much as waiting, so the far are late but never
    // starve.
    const float rank = (distance + 2) / static_cast<float>(now_ - since + kStepsPerSnapshot);
    ranked_.emplace_back(slot == eye_.own_slot ? 0 : rank, slot);
  }
  // No snapshot holds more entities than this, so the order of the rest does not matter.
  const auto middle = ranked_.begin() + std::min<ptrdiff_t>(std::ssize(ranked_), kBudgetBytes / 3);
  std::ranges::nth_element(ranked_, middle);
  std::sort(ranked_.begin(), middle);
  std::ranges::copy(std::views::values(ranked_), due_.begin());
}

void SnapshotWriter::StartOver(Exception& known) {
  if (known.left_step != 0) {
    // There is nothing to tell but that it has gone.
    known.confirmed = known.left_step - 1;
    known.start = Start::kWantsReset;
    return;
  }
  feed_->AddReset(known.slot);
  known.confirmed = now_ - 1;
  known.missed = ~uint64_t{1};
  known.start = Start::kReset;
}

size_t SnapshotWriter::Gather(uint32_t slot, const Exception& known) {
  chain_.clear();
  size_t bytes = 0;
  if (known.start == Start::kWantsReset) return bytes;
  const uint32_t reset_step = known.start == Start::kReset ? known.confirmed + 1 : 0;
  const uint32_t last_step = known.left_step != 0 ? known.left_step : now_;
  const uint8_t hidden = slot == eye_.own_slot ? 0 : ChangeLog::kOwnerOnly;
  feed_->log().ForEachAfter(slot, known.confirmed, [&](const ChangeLog::Record& record) {
    const bool resets = (record.flags & ChangeLog::kReset) != 0;
    // At the step of its reset, the reset stands for the ordinary records. At any other step, a
    // reset is some other client's.
    if (resets != (record.step == reset_step) || (record.flags & hidden) != 0 ||
        record.step > last_step)
      return;
    chain_.push_back(&record);
    bytes += WireBytes(RecordHead::Pack(record.type, now_ - record.step)) + record.bytes;
  });
  return bytes;
}

bool SnapshotWriter::WriteEntity(uint32_t slot, size_t budget) {
  const Exception in_step{.confirmed = viewpoint_->acknowledged_step};
  const Exception* known = marks_[slot].exception != 0 ? &ExceptionFor(slot) : &in_step;
  const auto start_over = [&] {
    StartOver(ExceptionFor(slot));
    known = &ExceptionFor(slot);
  };
  if (known->start == Start::kWantsReset || known->confirmed + kHistorySteps < now_) start_over();
  size_t bytes = Gather(slot, *known);
  if (bytes + kBlockOverhead > std::max(budget, kBudgetBytes)) {
    start_over();
    bytes = Gather(slot, *known);
  }
  if (chain_.empty() && known->left_step == 0) return true;
  if (bytes_ + bytes + kBlockOverhead > budget) return false;

  if (budget == kNoBudget)
    words_.resize(std::max(words_.size(), word_count_ + bytes + kBlockOverhead));
  const auto put = [&](uint32_t word) {
    assert(word_count_ < words_.size());
    words_[word_count_++] = word;
  };
  put(slot);
  size_t head = 0;
  for (const ChangeLog::Record* record : std::views::reverse(chain_)) {
    head = word_count_;
    put(RecordHead::Pack(record->type, now_ - record->step));
    for (size_t i = 0; i < record->words; ++i) put(feed_->log().word(*record, i));
  }
  if (known->left_step != 0) {
    const Feed::Life& life = feed_->life(slot);
    const bool removed = life.id != known->id || life.removed_step == known->left_step;
    head = word_count_;
    put(RecordHead::Pack(removed ? RecordType::kRemoved : RecordType::kOutOfView,
                         std::min(now_ - known->left_step, kHistorySteps)));
    bytes += WireBytes(words_[head]);
  }
  words_[head] |= RecordHead::kLast;
  bytes_ += WireBytes(slot) + bytes;
  return true;
}

}  // namespace statecraft
