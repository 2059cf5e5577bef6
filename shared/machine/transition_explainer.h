#pragma once

#include <functional>
#include <string>
#include <utility>

#include "shared/machine/runner.h"

namespace statecraft {

/// Says why each innermost state is entered.
class TransitionExplainer final : public MachineObserver {
 public:
  /// `why` is empty for a layer's first state.
  using Listener =
      std::function<void(const Agent& agent, size_t layer, const State& state, std::string why)>;

  explicit TransitionExplainer(Listener listener) : listener_(std::move(listener)) {}

  void OnTransition(Agent& agent, size_t /*layer*/, const Transition& transition) override {
    pending_ = Explain(agent, transition);
  }
  void OnExit(const Agent& /*agent*/, size_t /*layer*/, const State& /*state*/) override {
    if (pending_.empty()) pending_ = "asked for by a tree or by C++";
  }
  void OnEnter(const Agent& agent, size_t layer, const State& state) override {
    if (state.innermost()) listener_(agent, layer, state, std::exchange(pending_, {}));
  }

 private:
  Listener listener_;
  std::string pending_;
};

}  // namespace statecraft
