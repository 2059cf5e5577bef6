#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "shared/base/random.h"
#include "shared/machine/behaviour.h"
#include "shared/motion/animation.h"

namespace statecraft {

class AgentContext;

/// Where one machine of an agent stands.
struct LayerState {
  static constexpr uint16_t kNoRequest = UINT16_MAX;

  Playback playback;
  /// A state that was asked for from outside the machine's own transitions.
  uint16_t request = kNoRequest;
  uint16_t request_fade_steps = 0;
  /// The phase up to which the timeline's events have fired.
  double played = 0;
  uint16_t variant = 0;
  /// The speed to go on at, while its clip is paused; otherwise 0.
  float paused_speed = 0;
};

/// Something that runs a Behaviour. It holds numbers only; the definitions are shared.
struct Agent : Blackboard {
  const Behaviour* behaviour = nullptr;
  /// Unique in its room, and not used again for 2^32 births.
  uint32_t id = 0;
  std::array<LayerState, kMostLayers> layers;

  AgentContext& context() const;
};

/// Watches machines run, for traces and tests. Each call comes before the hooks that it names.
class MachineObserver {
 public:
  virtual ~MachineObserver() = default;

  /// The values that made it fire are still in place.
  virtual void OnTransition(Agent& /*agent*/, size_t /*layer*/, const Transition& /*transition*/) {}
  virtual void OnExit(const Agent& /*agent*/, size_t /*layer*/, const State& /*state*/) {}
  virtual void OnEnter(const Agent& /*agent*/, size_t /*layer*/, const State& /*state*/) {}
};

/// What the agents of one room share: a clock, a generator, and somewhere to report.
class AgentContext : public StepClock {
 public:
  explicit AgentContext(uint64_t seed) : seed_(seed), random_(seed) {}
  virtual ~AgentContext() = default;

  uint64_t seed() const { return seed_; }
  Random& random() { return random_; }
  const Random& random() const { return random_; }
  MachineObserver* observer() const { return observer_; }
  void set_observer(MachineObserver* observer) { observer_ = observer; }

  /// The layer's playback has changed: it entered a state or, if `retimed`, got a new blend target.
  virtual void OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) = 0;
  /// `event` indexes Behaviour::events.
  virtual void OnEvent(Agent& agent, uint16_t event, float value = 0) = 0;
  /// `query` indexes SharedNames::group_queries.
  virtual double Answer(Agent& asker, size_t query) = 0;

 private:
  uint64_t seed_;
  Random random_;
  MachineObserver* observer_ = nullptr;
};

inline AgentContext& Agent::context() const { return static_cast<AgentContext&>(*clock); }

}  // namespace statecraft
