#pragma once

#include <span>

#include "client/display/camera.h"
#include "client/display/draw_list.h"

namespace statecraft {

/// Lists a game's map and sprites, from the art that its server sent.
class Art {
 public:
  /// The client must have joined with its assets, and this lasts as long as its scene. Throws
  /// std::runtime_error if they are not sound.
  explicit Art(const Client& client);

  const Scenery& scenery() const { return scenery_; }
  bool has_tile_art() const { return has_tile_art_; }
  /// Where labels go: just clear of its art.
  Vec2 AboveHead(const EntityPose& pose) const;

  /// Sorts `poses` from the back to the front, and lists what is in `view` of them, between the
  /// map's layers.
  void List(const Box& view, std::span<EntityPose> poses, double seconds, DrawList& list);
  /// Lists what the server takes as solid: as the ground, or as lines over everything.
  void ListSolids(const Box& view, bool as_ground, DrawList& list) const;

 private:
  /// A picture's rectangle, how it is turned about `pivot`, and a cell's flips.
  struct Placement {
    Box box;
    float angle = 0;
    Vec2 pivot;
    uint32_t flips = 0;
    float opacity = 1;
  };

  void Add(const Scenery::Picture& picture, const Placement& place);
  const Scenery::Picture& TileAt(uint32_t cell) const;
  void AddLayer(const Scenery::Layer& layer);
  void AddShadow(const EntityPose& pose);
  void AddEntity(const EntityPose& pose);
  void AddBox(const EntityPose& pose);

  const Catalog& catalog_;
  Scenery scenery_;
  /// How far any tile reaches from its cell.
  float tile_reach_ = 1;
  bool has_tile_art_ = false;

  /// Of the frame being listed.
  DrawList* list_ = nullptr;
  Box view_;
  uint64_t now_ms_ = 0;
};

}  // namespace statecraft
