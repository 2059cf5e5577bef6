#include "server/replication/own_state_writer.h"

namespace statecraft {

void OwnView::Postpone(uint32_t acknowledged_step, uint32_t now) {
  for (Word& word : words) {
    if (word.changed_step > acknowledged_step) word.changed_step = now + 1;
  }
}

Words OwnStateWriter::Write(Entity& character, uint32_t acknowledged_step, OwnView& view) {
  const std::optional<Prediction>& prediction = character.kind->prediction;
  state_.clear();
  if (prediction && prediction->machines) {
    const Room& room = character.room();
    standing_.placed_step = character.placed_step;
    standing_.carrier = character.near_obstacles ? character.carrier.id : 0;
    standing_.dead = character.dead();
    standing_.told.clear();
    for (const Expression::Mention& sense : prediction->told)
      standing_.told.push_back(Evaluate(sense.code.back(), character));
    PackOwnState(character, room.player(character.player), standing_,
                 {prediction->slots, room.game().buttons.size()}, state_);
  }
  if (view.words.size() < state_.size()) view.words.resize(state_.size());
  state_.resize(view.words.size());

  changes_.clear();
  const uint32_t now = character.step();
  for (uint32_t index = 0, next = 0; index < state_.size(); ++index) {
    OwnView::Word& word = view.words[index];
    if (word.value != state_[index]) word = {state_[index], now};
    if (word.changed_step <= acknowledged_step) continue;
    changes_.push_back(index - std::exchange(next, index + 1));
    changes_.push_back(word.value);
  }
  return changes_;
}

}  // namespace statecraft
