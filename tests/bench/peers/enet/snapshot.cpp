#include "snapshot.h"

#include <bit>

namespace {
uint32_t zigzag(int32_t n) { return (uint32_t(n) << 1) ^ uint32_t(n >> 31); }
uint32_t unzigzag(uint32_t n) { return (n >> 1) ^ -(n & 1); }
}  // namespace

void encodeDelta(View base, View now, wire::Snapshot& out) {
  auto& changes = *out.mutable_changes();
  changes.Clear();
  Id previous = 0;
  auto open = [&](Id id, uint32_t mask) {
    changes.Add(id - previous);
    changes.Add(mask);
    previous = id;
  };
  static constexpr Fields kUnseen{};
  auto old = base.ids.begin();
  for (Id id : now.ids) {
    while (old != base.ids.end() && *old < id) open(*old++, 0);
    const Fields& from = old != base.ids.end() && *old == id ? base.entities[*old++] : kUnseen;
    const Fields& to = now.entities[id];
    uint32_t mask = 0;
    for (int field = 0; field < kFieldCount; ++field) mask |= (from[field] != to[field]) << field;
    if (mask) open(id, mask);
    for (; mask; mask &= mask - 1) {
      const int field = std::countr_zero(mask);
      changes.Add(zigzag(to[field] - from[field]));
    }
  }
  while (old != base.ids.end()) open(*old++, 0);
}

bool applyDelta(std::span<const Replica> base, const wire::Snapshot& in,
                std::vector<Replica>& out) {
  out.clear();
  auto old = base.begin();
  Id id = 0;
  for (auto word = in.changes().begin(), end = in.changes().end(); word != end;) {
    if (end - word < 2) return false;
    id += *word++;
    uint32_t mask = *word++;
    if (mask >> kFieldCount || end - word < std::popcount(mask)) return false;
    while (old != base.end() && old->id < id) out.push_back(*old++);
    Replica entity = old != base.end() && old->id == id ? *old++ : Replica{id, {}};
    if (!mask) continue;
    for (; mask; mask &= mask - 1) entity.fields[std::countr_zero(mask)] += unzigzag(*word++);
    out.push_back(entity);
  }
  out.insert(out.end(), old, base.end());
  return true;
}
