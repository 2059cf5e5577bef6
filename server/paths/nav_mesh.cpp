#include "server/paths/nav_mesh.h"

#include <algorithm>

namespace statecraft {

namespace {

// A body counts as this much smaller, so that a gap of its own width has a little room in it.
constexpr Vec2 kPlay{kSkin / 4, kSkin / 4};
constexpr float kNarrowest = kSkin / 8;
// How far paths keep from corners, where there is room.
constexpr float kClearance = 0.04F;
// A chunk with more than this is taken for a wall.
constexpr size_t kMostBrushes = 2048;

int ChunksAcross(float metres) {
  return std::max(static_cast<int>(std::ceil(metres / NavMesh::kChunkMetres)), 1);
}

// Across what two stretches of one line have in common. The line is upright, or else level.
std::optional<NavMesh::Portal> Between(Vec2 one, Vec2 other, float line, bool upright,
                                       NavMesh::Cell to) {
  const float low = std::max(one.x, other.x);
  const float high = std::min(one.y, other.y);
  if (high - low < kNarrowest) return std::nullopt;
  const float inset = std::min(kClearance, (high - low) / 2);
  if (upright) return NavMesh::Portal{{line, low + inset}, {line, high - inset}, to};
  return NavMesh::Portal{{low + inset, line}, {high - inset, line}, to};
}

}  // namespace

NavMesh::NavMesh(const Walls& walls, Vec2 body_size, float z)
    : walls_(walls),
      half_(body_size * 0.5F - kPlay),
      z_(z),
      // The pit under a side-view map is no way round.
      area_(Box{{}, walls.level().limits().high}.Grown(-half_)),
      columns_(ChunksAcross(area_.high.x)),
      rows_(ChunksAcross(area_.high.y)) {}

std::array<int, 2> NavMesh::PlaceOf(Vec2 point) const {
  const auto place = [](float metres, int count) {
    return static_cast<int>(
        std::min(std::max(0.0F, metres / kChunkMetres), static_cast<float>(count - 1)));
  };
  return {place(point.x, columns_), place(point.y, rows_)};
}

Box NavMesh::BoundsOf(uint32_t chunk) const {
  const uint32_t row = chunk / columns_;
  const Vec2 corner =
      Vec2{static_cast<float>(chunk % columns_), static_cast<float>(row)} * kChunkMetres;
  return {corner, corner + Vec2{kChunkMetres, kChunkMetres}};
}

std::vector<uint32_t> NavMesh::ChunksIn(const Box& area) const {
  const auto [left, bottom] = PlaceOf(area.low);
  const auto [right, top] = PlaceOf(area.high);
  std::vector<uint32_t> chunks;
  for (int row = bottom; row <= top; ++row) {
    for (int column = left; column <= right; ++column) chunks.push_back(row * columns_ + column);
  }
  return chunks;
}

std::vector<uint32_t> NavMesh::ChunksAround(Vec2 point, int ring) const {
  const auto [x, y] = PlaceOf(point);
  std::vector<uint32_t> chunks;
  for (int row = std::max(y - ring, 0); row <= std::min(y + ring, rows_ - 1); ++row) {
    const int stride = std::abs(row - y) == ring ? 1 : 2 * ring;
    for (int column = x - ring; column <= x + ring; column += stride) {
      if (column >= 0 && column < columns_) chunks.push_back(row * columns_ + column);
    }
  }
  return chunks;
}

std::vector<Trapezoid> NavMesh::Cut(const Box& area) {
  const Box reach = area.Grown(half_);
  std::vector<const Brush*> brushes;
  walls_.level().Collect(reach, kMostBrushes, brushes);
  std::vector<Brush> pieces;
  walls_.ForEachPiece(reach, [&](const Brush& brush, Walls::Owner /*owner*/) {
    pieces.push_back(brush);
    return pieces.size() < kMostBrushes;
  });
  for (const Brush& piece : pieces) brushes.push_back(&piece);
  cost_ += 4 + 2 * static_cast<int>(brushes.size());
  if (brushes.size() >= kMostBrushes) return {};
  std::erase_if(
      brushes, [&](const Brush* it) { return it->type != Solid::Type::kWall || z_ >= it->height; });
  return CutFreeSpace(area, brushes, half_);
}

const NavMesh::Chunk& NavMesh::ChunkAt(uint32_t chunk) {
  const auto [found, is_new] = chunks_.try_emplace(chunk);
  Chunk& it = found->second;
  if (!is_new) return it;
  const Box bounds = BoundsOf(chunk);
  if (area_.Size().x > 0 && area_.Size().y > 0 && bounds.Overlaps(area_))
    it.cells = Cut({bounds.Clamp(area_.low), bounds.Clamp(area_.high)});
  cells_held_ += it.cells.size() + 1;

  for (uint32_t index = 0; index < it.cells.size(); ++index) {
    const auto& [left, right] = it.cells[index];
    if (left.x == bounds.low.x) it.borders[0].push_back({left.low, left.high, index});
    if (right.x == bounds.high.x) it.borders[1].push_back({right.low, right.high, index});
    if (left.low == bounds.low.y && right.low == left.low)
      it.borders[2].push_back({left.x, right.x, index});
    if (left.high == bounds.high.y && right.high == left.high)
      it.borders[3].push_back({left.x, right.x, index});
    const auto beside = std::ranges::equal_range(it.cells, right.x, {},
                                                 [](const Trapezoid& cell) { return cell.left.x; });
    for (const Trapezoid& other : beside) {
      const auto to = static_cast<uint32_t>(&other - it.cells.data());
      const auto portal = Between({right.low, right.high}, {other.left.low, other.left.high},
                                  right.x, true, {chunk, to});
      if (!portal) continue;
      it.portals.emplace_back(index, *portal);
      it.portals.emplace_back(to, Portal{portal->a, portal->b, {chunk, index}});
    }
  }
  std::ranges::stable_sort(it.portals, {}, &std::pair<uint32_t, Portal>::first);
  return it;
}

void NavMesh::ListPortals(Cell cell, std::vector<Portal>& portals) {
  const Chunk& chunk = ChunkAt(cell.chunk);
  portals.clear();
  for (const auto& [from, portal] :
       std::ranges::equal_range(chunk.portals, cell.index, {}, &std::pair<uint32_t, Portal>::first))
    portals.push_back(portal);

  const Box bounds = BoundsOf(cell.chunk);
  const std::array lines = {bounds.low.x, bounds.high.x, bounds.low.y, bounds.high.y};
  const std::array beyond = {cell.chunk - 1, cell.chunk + 1, cell.chunk - columns_,
                             cell.chunk + columns_};
  for (size_t side = 0; side < lines.size(); ++side) {
    const auto own = std::ranges::find(chunk.borders[side], cell.index, &Border::cell);
    const bool upright = side < 2;
    if (own == chunk.borders[side].end() || lines[side] >= (upright ? area_.high.x : area_.high.y))
      continue;
    for (const Border& other : ChunkAt(beyond[side]).borders[side ^ 1]) {
      if (const auto portal = Between({own->from, own->to}, {other.from, other.to}, lines[side],
                                      upright, {beyond[side], other.cell}))
        portals.push_back(*portal);
    }
  }
}

std::optional<NavMesh::Cell> NavMesh::Locate(Vec2 point, float reach) {
  std::optional<Cell> nearest;
  float least = reach * reach;
  const auto look_in = [&](uint32_t chunk) {
    const std::span<const Trapezoid> cells = CellsOf(chunk);
    for (uint32_t index = 0; index < cells.size() && least > 0; ++index) {
      const auto& [left, right] = cells[index];
      const Box bounds{{left.x, std::min(left.low, right.low)},
                       {right.x, std::max(left.high, right.high)}};
      if (LengthSquared(bounds.Clamp(point) - point) >= least) continue;
      const float squared = LengthSquared(cells[index].Nearest(point) - point);
      if (squared < least) nearest = {chunk, index};
      least = std::min(least, squared);
    }
  };
  const auto [column, row] = PlaceOf(point);
  look_in(row * columns_ + column);
  if (least > 0) std::ranges::for_each(ChunksIn(Box::Around(point, {reach, reach})), look_in);
  return nearest;
}

std::vector<uint32_t> NavMesh::Forget(const Box& area) {
  std::vector<uint32_t> chunks = ChunksIn(area.Grown(half_ + Vec2{kClearance, kClearance}));
  for (const uint32_t chunk : chunks) {
    if (const auto node = chunks_.extract(chunk)) cells_held_ -= node.mapped().cells.size() + 1;
  }
  return chunks;
}

void NavMesh::DropChunks() {
  chunks_ = {};
  cells_held_ = 0;
}

}  // namespace statecraft
