// What a client knows of the world, and its delta coding.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "wire.pb.h"

constexpr int kStepsPerSecond = 60;
constexpr int kStepsPerSnapshot = 2;
constexpr int kHistory = 32;  // snapshots kept as possible bases

enum Button : uint8_t { kLeft = 1, kRight = 2, kJump = 4, kAttack = 8 };
enum class Kind { None, Player, Monster };
enum class State { Idle, Walk, Jump, Fall, Patrol, Chase, Attack, Dead };
enum class Animation { Stand, Walk, Jump, Fall, Strike, Die };
enum Field { kX, kY, kFacing, kState, kAnimation, kAnimationStart, kHp, kKind, kFieldCount };

using Fields = std::array<int32_t, kFieldCount>;
using Id = uint16_t;

constexpr size_t historySlot(uint32_t step) { return step / kStepsPerSnapshot % kHistory; }

// One client's share of a room's snapshot: sorted ids that index the fields of all entities.
struct View {
  std::span<const Id> ids;
  std::span<const Fields> entities;
};

struct Replica {
  Id id;
  Fields fields;
};

void encodeDelta(View base, View now, wire::Snapshot& out);
// Returns false if the snapshot is malformed.
bool applyDelta(std::span<const Replica> base, const wire::Snapshot& in, std::vector<Replica>& out);
