// Passing structs to and from a caller that was built with an older or a newer header.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "client/bindings/statecraft.h"

namespace statecraft {

/// The caller's struct as the library has it. Fields that the caller lacks are zero.
///
/// A new field of such a struct must not lie in the padding that used to end it.
template <typename Struct>
Struct ReadFromCaller(const Struct* theirs, uint32_t their_size) {
  Struct ours{};
  if (theirs != nullptr) std::memcpy(&ours, theirs, std::min<size_t>(their_size, sizeof ours));
  return ours;
}

/// Fills `their_size` bytes. Fields that the library lacks are zero.
inline void WriteBytesToCaller(void* theirs, size_t their_size, const void* ours, size_t our_size) {
  std::memcpy(theirs, ours, std::min(their_size, our_size));
  if (their_size > our_size)
    std::memset(static_cast<char*>(theirs) + our_size, 0, their_size - our_size);
}

template <typename Struct>
void WriteToCaller(Struct* theirs, uint32_t their_size, const Struct& ours) {
  WriteBytesToCaller(theirs, their_size, &ours, sizeof ours);
}

/// Fills one item of the caller's array, whose layer is at its end.
inline void WriteToCaller(sc_entity* theirs, int32_t index, const sc_sizes& sizes,
                          const sc_entity& ours) {
  static_assert(offsetof(sc_entity, layer) + sizeof(sc_layer) == sizeof(sc_entity));
  char* item = reinterpret_cast<char*>(theirs) + static_cast<size_t>(index) * sizes.entity;
  const size_t head = sizes.entity - sizes.layer;
  WriteBytesToCaller(item, head, &ours, offsetof(sc_entity, layer));
  WriteBytesToCaller(item + head, sizes.layer, &ours.layer, sizeof ours.layer);
}

/// Of a struct with pointers whose last field is an int32_t at this offset.
constexpr uint32_t SizeEndingAt(size_t offset) {
  return (offset + sizeof(int32_t) + alignof(void*) - 1) / alignof(void*) * alignof(void*);
}

/// As they were in 0.1.0.
inline constexpr sc_sizes kFirstSizes = {
    .sizes = offsetof(sc_sizes, sprite),
    .options = SizeEndingAt(offsetof(sc_options, list_rooms)),
    .layer = SizeEndingAt(offsetof(sc_layer, mirrored)),
    .entity =
        SizeEndingAt(offsetof(sc_entity, layer_count)) + SizeEndingAt(offsetof(sc_layer, mirrored)),
    .event = SizeEndingAt(offsetof(sc_event, layer)),
    .command = SizeEndingAt(offsetof(sc_command, choice_count)),
    .member = SizeEndingAt(offsetof(sc_member, away)),
    .listed_room = SizeEndingAt(offsetof(sc_listed_room, locked))};

}  // namespace statecraft
