#pragma once

#include "shared/machine/agent.h"

// Where a layer is in its animation, and what follows from that.

namespace statecraft {

const State& StateIn(const Agent& agent, size_t layer);
const Animation& AnimationOf(const Agent& agent, size_t layer);

/// In plays of the clip, at the current step.
double PhaseOf(const Agent& agent, size_t layer);
bool PlayedOnce(const Agent& agent, size_t layer);

/// Senses, whose argument is a Behaviour::transitions index.
double ReachedExitTime(Blackboard& board, int transition);
double InWindow(Blackboard& board, int transition);

/// How many steps a blend lasts, when it leaves the layer's present animation.
uint16_t FadeSteps(const Agent& agent, size_t layer, ClipTime blend);

/// Starts what the innermost state `state` plays. `by` is the transition, if there is one.
void StartPlayback(Agent& agent, size_t layer, const State& state, const Transition* by,
                   double old_phase);

/// Fires the events that have come due. A state that is `leaving` starts no new loop.
void RunTimeline(Agent& agent, size_t layer, bool leaving);

/// Holds each layer's clip where it is, or lets it go on. A state that is entered later plays.
void PauseClips(Agent& agent, bool paused);

/// Gives a blend tree its parameter's target, if that has changed.
void FollowBlendTarget(Agent& agent, size_t layer);

}  // namespace statecraft
