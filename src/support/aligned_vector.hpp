#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace kyoho {

/// Memory that begins on a cache line, so that records and vectors span few lines. A large array
/// gets huge pages, since reading it out of order would otherwise miss the TLB every time.
template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class Other>
  AlignedAllocator(const AlignedAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    const std::size_t step = alignment(count);
    const std::size_t bytes = (count * sizeof(T) + step - 1) / step * step;
    void* start = ::operator new (bytes, std::align_val_t{step});
    if (step == huge_page) madvise(start, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(start);
  }
  void deallocate(T* start, std::size_t count) {
    ::operator delete (start, std::align_val_t{alignment(count)});
  }

  bool operator==(const AlignedAllocator&) const { return true; }
  bool operator!=(const AlignedAllocator&) const { return false; }

 private:
  static constexpr std::size_t huge_page = std::size_t{1} << 21;
  static std::size_t alignment(std::size_t count) {
    return count * sizeof(T) < huge_page ? 64 : huge_page;
  }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace kyoho
