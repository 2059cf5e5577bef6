#pragma once

#include <array>
#include <functional>
#include <vector>

#include "client/predictor/rules.h"
#include "client/replica/replica.h"
#include "shared/character/nearby.h"
#include "shared/prediction/client_words.h"

namespace statecraft {

/// A room with one character in it, which runs the server's own machines and mover. Other things
/// stand where the newest snapshot has them, and platforms go on as they were going.
class Stage final : public PredictionContext {
 public:
  /// The rules must outlive it.
  explicit Stage(const Rules& rules);

  /// Goes back to the newest snapshot, in which the character is `own` and has the state `words`.
  /// After false, it must not be stepped.
  bool RollBack(const Replica& replica, const RemoteEntity& own, const PredictedKind& kind,
                Words words);

  void Step(const InputFrame& frame);

  const Character& character() const { return character_; }
  const std::array<LayerPlayback, kMostLayers>& layers() const { return layers_; }
  /// What the character did in the last step. They have no entity.
  std::span<const Happening> happenings() const { return happenings_; }

 private:
  /// A solid that is no wall.
  struct Obstacle {
    uint32_t id = 0;
    Nearby::Sort sort = Nearby::Sort::kUnyielding;
    Rules::Body body;
    Mover mover;
    /// In each step. Only a platform has any.
    Vec2 travel;
  };

  void TakeSolids(const Replica& replica, const RemoteEntity& own);
  Terrain Gather(const Box& area, Nearby::Sort last);

  void OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) final;
  void OnEvent(Agent& agent, uint16_t event, float value) final;
  double Answer(Agent& /*asker*/, size_t /*query*/) final { return 0; }
  Vec2 OffsetTo(const Character& /*character*/, Bearing /*bearing*/) final { return {}; }
  Terrain GatherTerrain(const Character& character) final {
    return Gather(ReachOf(character.body), Nearby::Sort::kCharacter);
  }
  Terrain GatherProps(const Character& /*character*/, const Box& area) final {
    return Gather(area, Nearby::Sort::kLoose);
  }

  const Rules& rules_;
  Walls own_walls_;
  /// The ids of the pieces of the walls, in order.
  std::vector<uint32_t> pieces_;
  std::vector<uint32_t> next_pieces_;
  std::vector<Obstacle> obstacles_;
  Nearby near_;

  const PredictedKind* kind_ = nullptr;
  Character character_;
  PlayerInput input_;
  std::array<LayerPlayback, kMostLayers> layers_;
  std::vector<Happening> happenings_;
};

}  // namespace statecraft
