#pragma once

#include <malloc.h>

#include <cstddef>

namespace statecraft {

/// What the process has allocated and not freed, with the large blocks that malloc maps apart.
inline size_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace statecraft
