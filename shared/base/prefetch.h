#pragma once

#include <cstdint>

namespace statecraft {

/// Starts to load the bytes from `first` up to `end` into the cache.
///
/// A room has gone cold by the time that its next step comes round, as the kernel's work for the
/// other rooms has pushed it out. Asking for all of it at once overlaps the waits.
inline void Prefetch(const void* first, const void* end) {
  constexpr uintptr_t kLine = 64;
  const auto last = reinterpret_cast<uintptr_t>(end);
  for (uintptr_t at = reinterpret_cast<uintptr_t>(first) & ~(kLine - 1); at < last; at += kLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(at));  // NOLINT(performance-no-int-to-ptr)
    // Without this, GCC drops the loop as having no effect.
    asm volatile("");
  }
}

template <typename List>
void PrefetchAll(const List& list) {
  Prefetch(list.data(), list.data() + list.size());
}

}  // namespace statecraft
