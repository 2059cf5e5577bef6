#include "client/predictor/event_ledger.h"

namespace statecraft {

namespace {

// Far more than a second of any real machine.
constexpr size_t kMostEntries = 1024;

}  // namespace

EventLedger::Entry* EventLedger::Match(const Happening& happening, bool Entry::* taken) {
  Entry* nearest = nullptr;
  int64_t least = kSlackSteps + 1;
  for (Entry& entry : entries_) {
    const Happening& it = entry.happening;
    const bool alike = it.type == happening.type && it.layer == happening.layer &&
                       it.event == happening.event && it.playback.state == happening.playback.state;
    const int64_t apart = std::abs(int64_t{it.step} - happening.step);
    if (!alike || entry.confirmed || entry.*taken || apart >= least) continue;
    nearest = &entry;
    least = apart;
  }
  return nearest;
}

bool EventLedger::Predict(const Happening& happening) {
  if (Entry* entry = Match(happening, &Entry::replayed)) {
    *entry = {happening, true};
    return false;
  }
  if (entries_.size() == kMostEntries) return false;
  entries_.push_back({happening, true});
  return true;
}

bool EventLedger::Confirm(const Happening& happening) {
  Entry* entry = Match(happening, &Entry::confirmed);
  if (entry != nullptr) entry->confirmed = true;
  return entry == nullptr;
}

void EventLedger::RollBack(uint32_t step) {
  std::erase_if(entries_, [&](const Entry& it) {
    return it.confirmed || it.happening.step + kSlackSteps < step;
  });
  for (Entry& entry : entries_) entry.replayed = false;
}

}  // namespace statecraft
