#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace statecraft {

/// A queue whose items keep the number that they were pushed with, counting from 0. It allocates
/// only when it grows past its largest size so far.
template <typename T>
class Ring {
 public:
  /// The number of the oldest item, and the number that the next will get.
  uint64_t first() const { return first_; }
  uint64_t next() const { return next_; }
  size_t size() const { return next_ - first_; }
  bool empty() const { return first_ == next_; }

  T& operator[](uint64_t number) { return items_[number & mask_]; }
  const T& operator[](uint64_t number) const { return items_[number & mask_]; }
  T& front() { return (*this)[first_]; }

  void Push(T item) {
    if (size() == items_.size()) Grow();
    (*this)[next_++] = std::move(item);
  }
  void Pop() { PopBefore(first_ + 1); }
  void PopBefore(uint64_t number) {
    assert(number >= first_ && number <= next_);
    first_ = number;
  }

 private:
  void Grow() {
    std::vector<T> larger(items_.empty() ? 4 : items_.size() * 2);
    const uint64_t mask = larger.size() - 1;
    for (uint64_t i = first_; i < next_; ++i) larger[i & mask] = std::move((*this)[i]);
    items_ = std::move(larger);
    mask_ = mask;
  }

  std::vector<T> items_;
  uint64_t mask_ = 0;
  uint64_t first_ = 0;
  uint64_t next_ = 0;
};

}  // namespace statecraft
