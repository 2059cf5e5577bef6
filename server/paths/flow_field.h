#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "server/paths/nav_mesh.h"
#include "server/paths/path.h"

namespace statecraft {

/// The way to one goal from every cell that has been asked about. It is one search, outward from
/// the goal, which goes on whenever somebody asks from further off. So a crowd shares it.
class FlowField {
 public:
  using Cell = NavMesh::Cell;

  /// The mesh must outlive it.
  FlowField(NavMesh& mesh, Vec2 goal) : mesh_(&mesh), goal_(goal) {}

  NavMesh& mesh() const { return *mesh_; }
  Vec2 goal() const { return goal_; }
  /// The cell nearest to the goal, once the search has begun.
  std::optional<Cell> root() const { return root_; }
  size_t size() const { return size_; }
  bool Covers(uint32_t chunk) const { return entries_.contains(chunk); }

  /// Whether the way from a cell is known, and whether it leads to the root.
  bool Knows(Cell cell) const;
  bool Joins(Cell cell) const { return Knows(cell) && At(cell).joins_root; }
  /// Whether it has run out of cells that lead to the root.
  bool exhausted() const { return roots_ > 1; }

  /// Searches toward a body at `centre` until it Knows that one's cell. False if the budget ran
  /// out.
  bool Reach(Cell cell, Vec2 centre, int& budget);

  /// Gives a path its corners from a cell that it Knows, for the next few cells. If that is all the
  /// way, the last is the nearest point to `goal`, and it returns true.
  bool Trace(Cell cell, Vec2 centre, Vec2 goal, std::vector<Path::Corner>& corners) const;

 private:
  struct Entry {
    /// The way on. It leads to the cell itself in one where the way ends.
    NavMesh::Portal exit;
    /// The best point of the exit, and how far the goal is from there.
    Vec2 point;
    float cost = INFINITY;
    /// Where the way from that point next turns, and how far the goal is from there.
    Vec2 turn;
    float turn_cost = 0;
    bool settled = false;
    bool joins_root = false;
  };

  struct Candidate {
    float estimate = 0;
    Cell cell;

    auto operator<=>(const Candidate&) const = default;
  };

  const Entry& At(Cell cell) const { return entries_.at(cell.chunk)[cell.index]; }
  Entry& Touch(Cell cell);
  void Open(Cell cell, const Entry& entry);
  void HeadFor(Vec2 centre, int& budget);
  void Expand(Cell cell, const Entry& entry);
  void SeekRoot(int& budget);

  NavMesh* mesh_;
  Vec2 goal_;
  std::optional<Cell> root_;
  int roots_ = 0;
  std::unordered_map<uint32_t, std::vector<Entry>> entries_;
  size_t size_ = 0;

  /// A heap, ordered for a body at `toward_`.
  std::vector<Candidate> open_;
  Vec2 toward_;
  /// A heap of the cells in the first `rings_` rings of chunks, by their distance from the goal.
  std::vector<Candidate> nearest_;
  int rings_ = 0;
  std::vector<NavMesh::Portal> portals_;
};

}  // namespace statecraft
