#include "shared/machine/timeline.h"

#include <cmath>

namespace statecraft {
namespace {

constexpr float kFastestPlayback = 100;

Progress ProgressOf(const Agent& agent, size_t layer, uint32_t steps_ago = 0) {
  return ProgressAt(agent.layers[layer].playback, AnimationOf(agent, layer),
                    agent.step() - steps_ago);
}

const Variant& VariantOf(const Agent& agent, size_t layer) {
  return StateIn(agent, layer).variants[agent.layers[layer].variant];
}

// Whether a loop passed the share `point` of its clip on the way from one phase to another.
bool CameRound(double point, double from, double to) {
  return to + kPhaseSlack >= point &&
         std::floor(to + kPhaseSlack - point) > std::floor(from + kPhaseSlack - point);
}

// Targets are rounded so that a trembling stick does not send a new one on every step.
float BlendTarget(const Agent& agent, const Parameter& parameter) {
  return static_cast<float>(std::round(agent.values[parameter.target] * 256) / 256);
}

// Makes the present step the one that the layer's playback counts from, so that it can be changed.
Playback& Anchor(Agent& agent, size_t layer) {
  const Progress now = ProgressOf(agent, layer);
  Playback& playback = agent.layers[layer].playback;
  playback.anchor = agent.step();
  playback.phase = static_cast<float>(now.phase);
  playback.value = static_cast<float>(now.value);
  return playback;
}

}  // namespace

const State& StateIn(const Agent& agent, size_t layer) {
  return agent.behaviour->layers[layer].states[agent.layers[layer].playback.state];
}

const Animation& AnimationOf(const Agent& agent, size_t layer) {
  return agent.behaviour->animations[agent.layers[layer].playback.animation];
}

double PhaseOf(const Agent& agent, size_t layer) { return ProgressOf(agent, layer).phase; }

bool PlayedOnce(const Agent& agent, size_t layer) {
  return AnimationOf(agent, layer).points.empty() || PhaseOf(agent, layer) + kPhaseSlack >= 1;
}

double ReachedExitTime(Blackboard& board, int transition) {
  const auto& agent = static_cast<const Agent&>(board);
  const Transition& it = agent.behaviour->transitions[transition];
  if (agent.layers[it.layer].playback.since == agent.step()) return 0;
  const Animation& animation = AnimationOf(agent, it.layer);
  const Progress now = ProgressOf(agent, it.layer);
  const double point = it.exit_time->ShareOf(animation.SecondsAt(now.value));
  const bool reached = animation.loop && point < 1
                           ? CameRound(point, ProgressOf(agent, it.layer, 1).phase, now.phase)
                           : now.phase + kPhaseSlack >= point;
  return reached ? 1 : 0;
}

double InWindow(Blackboard& board, int transition) {
  const auto& agent = static_cast<const Agent&>(board);
  const Transition& it = agent.behaviour->transitions[transition];
  const Animation& animation = AnimationOf(agent, it.layer);
  const Progress now = ProgressOf(agent, it.layer);
  const double seconds = animation.SecondsAt(now.value);
  const double at = animation.loop ? now.phase - std::ceil(now.phase - kPhaseSlack - 1) : now.phase;
  // A loop's first step counts as its start, and each later seam as the end of a play.
  const double share = now.phase < kPhaseSlack ? 0 : at;
  const bool inside = share + kPhaseSlack >= it.window->first.ShareOf(seconds) &&
                      share - kPhaseSlack <= it.window->second.ShareOf(seconds);
  return inside ? 1 : 0;
}

uint16_t FadeSteps(const Agent& agent, size_t layer, ClipTime blend) {
  double seconds = blend.amount;
  if (blend.is_share) {
    const float speed = agent.layers[layer].playback.speed;
    seconds *= AnimationOf(agent, layer).SecondsAt(ProgressOf(agent, layer).value);
    if (speed > 0) seconds /= speed;
  }
  return std::min<uint32_t>(ToSteps(seconds), UINT16_MAX);
}

void StartPlayback(Agent& agent, size_t layer, const State& state, const Transition* by,
                   double old_phase) {
  LayerState& it = agent.layers[layer];
  const auto last = static_cast<float>(state.variants.size() - 1);
  it.variant = last == 0 ? 0 : static_cast<uint16_t>(state.select.Within(agent, 0, last));
  const Variant& variant = state.variants[it.variant];
  const Animation& animation = agent.behaviour->animations[variant.animation];
  const uint32_t now = agent.step();
  Playback playback{.state = state.index(),
                    .animation = variant.animation,
                    .since = now,
                    .anchor = now,
                    .speed = variant.speed.Within(agent, 0, kFastestPlayback)};
  if (variant.blend_by) {
    const Parameter& parameter = agent.behaviour->parameters[*variant.blend_by];
    playback.target = BlendTarget(agent, parameter);
    playback.value =
        parameter.ease > 0 ? static_cast<float>(agent.values[parameter.slot]) : playback.target;
  }
  if (by != nullptr) {
    playback.phase = static_cast<float>(
        by->keep_phase ? old_phase : by->offset.ShareOf(animation.SecondsAt(playback.value)));
  }
  it.playback = playback;
  it.paused_speed = 0;
  it.played = playback.phase - 2 * kPhaseSlack;
}

void RunTimeline(Agent& agent, size_t layer, bool leaving) {
  const std::vector<TimelineEvent>& events = VariantOf(agent, layer).events;
  if (events.empty()) return;
  const bool loop = AnimationOf(agent, layer).loop;
  const double now = PhaseOf(agent, layer);
  const double before = std::exchange(agent.layers[layer].played, now);
  // The play that was in progress, or the first.
  const double play = std::max(0.0, std::floor(before + kPhaseSlack));
  for (const TimelineEvent& event : events) {
    const double due = loop ? play + event.at : event.at;
    const bool opens = loop && !leaving ? CameRound(event.at, before, now)
                                        : before + kPhaseSlack < due && due <= now + kPhaseSlack;
    const double share = (loop ? ShownPhase(now, true) : now) + kPhaseSlack;
    if (!opens && (leaving || share < event.at || share >= event.until)) continue;
    const Action* action = event.action;
    if (opens) {
      if (action != nullptr && action->began) agent.values[*action->began] = agent.step();
      if (action == nullptr || !action->when || (*action->when)(agent) != 0) {
        agent.context().OnEvent(agent, event.name);
      }
    }
    if (action != nullptr) action->Run(agent);
  }
}

void PauseClips(Agent& agent, bool paused) {
  for (size_t layer = 0; layer < agent.behaviour->layers.size(); ++layer) {
    LayerState& it = agent.layers[layer];
    if ((paused ? it.playback.speed : it.paused_speed) == 0) continue;
    std::swap(Anchor(agent, layer).speed, it.paused_speed);
    agent.context().OnPlayback(agent, layer, 0, true);
  }
}

void FollowBlendTarget(Agent& agent, size_t layer) {
  const Variant& variant = VariantOf(agent, layer);
  if (!variant.blend_by) return;
  const Parameter& parameter = agent.behaviour->parameters[*variant.blend_by];
  const float target = BlendTarget(agent, parameter);
  if (target == agent.layers[layer].playback.target) return;
  Playback& playback = Anchor(agent, layer);
  if (parameter.ease == 0) playback.value = target;
  playback.target = target;
  agent.context().OnPlayback(agent, layer, 0, true);
}

}  // namespace statecraft
