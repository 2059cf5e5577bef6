#pragma once

#include <deque>
#include <map>
#include <string>

#include "server/simulation/simulation.h"
#include "shared/machine/transition_explainer.h"

namespace statecraft {

/// Notes the last transitions of a room's entities, with their reasons, for as long as it lives.
class TransitionLog {
 public:
  static constexpr size_t kKept = 12;
  static constexpr size_t kMostEntities = 8192;

  struct Entry {
    uint32_t step = 0;
    std::string layer;
    std::string state;
    std::string why;
  };

  explicit TransitionLog(Simulation& room) : room_(room) { room.set_observer(&explainer_); }
  ~TransitionLog() { room_.set_observer(nullptr); }
  TransitionLog(const TransitionLog&) = delete;
  TransitionLog& operator=(const TransitionLog&) = delete;

  /// The oldest first.
  const std::deque<Entry>& Of(uint32_t entity) { return entries_[entity]; }

 private:
  void Note(const Agent& agent, size_t layer, const State& state, std::string why) {
    // A birth has no reason, and most of what is born and gone again has nothing else.
    if (why.empty()) return;
    std::deque<Entry>& entries = entries_[agent.id];
    if (entries.size() == kKept) entries.pop_front();
    entries.push_back(
        {room_.step(), agent.behaviour->layers[layer].name, state.path, std::move(why)});
    if (entries_.size() > kMostEntities) Prune();
  }

  void Prune() {
    std::map<uint32_t, std::deque<Entry>> kept;
    for (const uint32_t slot : room_.present()) {
      if (kept.size() < kMostEntities / 2) kept.insert(entries_.extract(room_.entities()[slot].id));
    }
    entries_ = std::move(kept);
  }

  Simulation& room_;
  std::map<uint32_t, std::deque<Entry>> entries_;
  TransitionExplainer explainer_{
      [this](const Agent& agent, size_t layer, const State& state, std::string why) {
        Note(agent, layer, state, std::move(why));
      }};
};

}  // namespace statecraft
