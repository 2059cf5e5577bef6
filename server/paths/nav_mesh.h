#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "server/paths/free_space.h"
#include "shared/collision/walls.h"

namespace statecraft {

/// Where the centre of a body of one size can go, as convex cells. They are worked out a chunk at a
/// time, when a search first gets there, so a map costs only as much as is searched.
class NavMesh {
 public:
  static constexpr float kChunkMetres = 8;

  /// It holds until the walls near its chunk change.
  struct Cell {
    uint32_t chunk = 0;
    uint32_t index = 0;

    auto operator<=>(const Cell&) const = default;
  };

  /// Where a body can cross into another cell.
  struct Portal {
    Vec2 a;
    Vec2 b;
    Cell to;
  };

  /// The walls must outlive it. `z` is as in Level.
  NavMesh(const Walls& walls, Vec2 body_size, float z);

  std::span<const Trapezoid> CellsOf(uint32_t chunk) { return ChunkAt(chunk).cells; }
  Vec2 Nearest(Cell cell, Vec2 point) { return CellsOf(cell.chunk)[cell.index].Nearest(point); }

  /// The cell nearest to a point, if there is one within `reach`.
  std::optional<Cell> Locate(Vec2 point, float reach);

  /// Replaces `portals` with those that lead out of a cell.
  void ListPortals(Cell cell, std::vector<Portal>& portals);

  /// The chunks that `area` touches, or the nearest.
  std::vector<uint32_t> ChunksIn(const Box& area) const;
  /// Those that are `ring` chunks from the one at `point`. There are none beyond the map.
  std::vector<uint32_t> ChunksAround(Vec2 point, int ring) const;

  /// Drops the chunks that a change of the walls in `area` bears on, and returns them.
  std::vector<uint32_t> Forget(const Box& area);
  /// Frees memory. Cells stay valid, as chunks come out the same again.
  void DropChunks();

  size_t cells_held() const { return cells_held_; }
  /// What making chunks has cost since the last call, in nodes of a search.
  int TakeCost() { return std::exchange(cost_, 0); }

 private:
  /// A stretch of one of a chunk's four sides, along which a cell lies.
  struct Border {
    float from = 0;
    float to = 0;
    uint32_t cell = 0;
  };

  struct Chunk {
    std::vector<Trapezoid> cells;
    /// Those inside the chunk, by the cell that they lead from.
    std::vector<std::pair<uint32_t, Portal>> portals;
    /// Left, right, bottom and top.
    std::array<std::vector<Border>, 4> borders;
  };

  std::array<int, 2> PlaceOf(Vec2 point) const;
  Box BoundsOf(uint32_t chunk) const;
  const Chunk& ChunkAt(uint32_t chunk);
  std::vector<Trapezoid> Cut(const Box& area);

  const Walls& walls_;
  Vec2 half_;
  float z_;
  /// Where the centre can be, walls aside.
  Box area_;
  int columns_;
  int rows_;
  std::unordered_map<uint32_t, Chunk> chunks_;
  size_t cells_held_ = 0;
  int cost_ = 0;
};

}  // namespace statecraft
