#pragma once

#include <span>
#include <vector>

#include "shared/character/character.h"

namespace statecraft {

/// All that a body could touch in the next step, and `margin` more.
Box ReachOf(const Mover& body, float margin = 0.6F);

/// What others run into of a solid body.
Brush BrushOf(const Mover& body, MoverDefinition::Type type, bool one_way);

/// The solid entities around one character, and its move among them.
class Nearby {
 public:
  /// They must be added in this order.
  enum class Sort : uint8_t { kUnyielding, kLoose, kCharacter };

  struct Thing {
    uint32_t id = 0;
    uint32_t slot = 0;
    /// How far it has gone in this step.
    Vec2 travel;
    bool fixed = false;
  };

  /// Its things last until the next Clear.
  struct Outcome {
    bool crushed = false;
    const Thing* ground = nullptr;
    const Thing* wall = nullptr;
    /// The velocity that it set out with.
    Vec2 wanted;
  };

  void Clear();
  void Add(Sort sort, const Brush& brush, const Thing& thing);

  bool empty() const { return things_.empty(); }
  std::span<const Brush> brushes() const { return brushes_; }

  /// One step. It goes with what it stood on, whose id is `carrier`; out of whatever has moved into
  /// it; by `parting`, out of other characters; and then by its own velocity.
  Outcome Move(Character& self, uint32_t carrier, Vec2 parting);

 private:
  void Part(Character& self, Vec2 move);
  bool PushOut(Character& self, uint32_t carrier);
  bool Escape(Character& self, size_t from);
  void ShoveBy(size_t by, size_t among, const Character& self, Mover& body, Vec2 travel);
  /// Null for a brush of the level.
  const Thing* OwnerOf(const Brush* brush) const;

  std::vector<Brush> brushes_;
  std::vector<Thing> things_;
  /// Where the first sort ends, and the second.
  size_t unyielding_ = 0;
  size_t props_ = 0;
};

}  // namespace statecraft
