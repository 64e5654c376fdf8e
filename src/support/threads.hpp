#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>

#include "support/team.hpp"

namespace kyoho {

/// Runs `work(begin, end)` on even parts of `count` items. `work` must not throw.
template <class Work>
void in_parts(int count, int threads, const Work& work) {
  if (threads == 1) return work(0, count);
  run_team(threads, [&] {
    const long part = omp_get_thread_num();
    const long parts = omp_get_num_threads();
    work(static_cast<int>(count * part / parts), static_cast<int>(count * (part + 1) / parts));
  });
}

/// The same for particles, with threads if they gain more than waking them costs.
template <class Work>
void in_parts(int count, const Work& work) {
  constexpr int least_threaded_count = 16384;
  in_parts(count, count < least_threaded_count ? 1 : host_threads(), work);
}

/// Copies `count` records of `size` numbers.
inline void copy_in_parts(const double* from, int count, std::size_t size, double* to) {
  in_parts(count, [&](std::size_t begin, std::size_t end) {
    std::copy(from + begin * size, from + end * size, to + begin * size);
  });
}

}  // namespace kyoho
