// A double for each of several targets, with the operators that kernels/common needs.
#pragma once

// The headers of this folder are compiled once for each instruction set. Highway gives only the
// code between its two macros that set's instructions, so nothing shared with other files has them.

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "integrator/schedule.hpp"

HWY_BEFORE_NAMESPACE();
namespace kyoho::lanes::HWY_NAMESPACE {

using std::fabs;
using std::fmax;
using std::fmin;
using std::sqrt;

#if HWY_TARGET == HWY_SCALAR

inline constexpr int width = 1;
using Wide = double;
using Truth = bool;

#define KYOHO_SELECT_LANES(condition, yes, no) ((condition) ? (yes) : (no))

HWY_INLINE unsigned bits_of(Truth truth) { return truth ? 1 : 0; }

HWY_INLINE Wide load(const double* numbers) { return *numbers; }

HWY_INLINE void load_vectors(const double* numbers, Wide* xyz) {
  for (int axis = 0; axis < 3; ++axis) xyz[axis] = numbers[axis];
}
HWY_INLINE void store_vectors(const Wide* xyz, double* numbers) {
  for (int axis = 0; axis < 3; ++axis) numbers[axis] = xyz[axis];
}

HWY_INLINE void load_pair(const double* const* records, int offset, Wide* pair) {
  for (int k = 0; k < 2; ++k) pair[k] = records[0][offset + k];
}
HWY_INLINE void store_pair(const Wide* pair, double* const* records, int offset) {
  for (int k = 0; k < 2; ++k) records[0][offset + k] = pair[k];
}

HWY_INLINE Wide load_levels(const Schedule::Entry* entries) { return entries->level; }
HWY_INLINE void store_levels(Wide levels, Schedule::Entry* entries) {
  entries->level = static_cast<int>(levels);
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;

inline constexpr int width = hn::MaxLanes(Doubles());

struct Wide {
  Wide() = default;
  HWY_INLINE Wide(hn::Vec<Doubles> each) : lanes(each) {}
  HWY_INLINE Wide(double all) : lanes(hn::Set(Doubles(), all)) {}
  hn::Vec<Doubles> lanes;
};

struct Truth {
  HWY_INLINE Truth(hn::Mask<Doubles> each) : lanes(each) {}
  HWY_INLINE Truth(bool all) : lanes(hn::FirstN(Doubles(), all ? width : 0)) {}
  hn::Mask<Doubles> lanes;
};

HWY_INLINE Wide operator+(Wide a, Wide b) { return a.lanes + b.lanes; }
HWY_INLINE Wide operator-(Wide a, Wide b) { return a.lanes - b.lanes; }
HWY_INLINE Wide operator*(Wide a, Wide b) { return a.lanes * b.lanes; }
HWY_INLINE Wide operator/(Wide a, Wide b) { return a.lanes / b.lanes; }
HWY_INLINE Wide operator+=(Wide& a, Wide b) { return a = a + b; }
HWY_INLINE Wide operator-=(Wide& a, Wide b) { return a = a - b; }
HWY_INLINE Wide operator*=(Wide& a, Wide b) { return a = a * b; }
HWY_INLINE Truth operator<(Wide a, Wide b) { return a.lanes < b.lanes; }
HWY_INLINE Truth operator>(Wide a, Wide b) { return a.lanes > b.lanes; }
HWY_INLINE Truth operator>=(Wide a, Wide b) { return a.lanes >= b.lanes; }
HWY_INLINE Truth operator&(Truth a, Truth b) { return hn::And(a.lanes, b.lanes); }

HWY_INLINE Wide select(Truth condition, Wide yes, Wide no) {
  return hn::IfThenElse(condition.lanes, yes.lanes, no.lanes);
}
#define KYOHO_SELECT_LANES(condition, yes, no) select(condition, yes, no)

HWY_INLINE Wide sqrt(Wide a) { return hn::Sqrt(a.lanes); }
HWY_INLINE Wide fabs(Wide a) { return hn::Abs(a.lanes); }
/// As in C, the bound takes the place of NaN.
HWY_INLINE Wide fmin(Wide a, double bound) { return select(a < bound, a, bound); }
HWY_INLINE Wide fmax(Wide a, double bound) { return select(a > bound, a, bound); }

/// Bit k is lane k.
HWY_INLINE unsigned bits_of(Truth truth) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Doubles(), truth.lanes, bytes.data());
  return bytes[0];
}

HWY_INLINE Wide load(const double* numbers) { return hn::LoadU(Doubles(), numbers); }

/// The numbers are x, y, z of each lane in turn.
HWY_INLINE void load_vectors(const double* numbers, Wide* xyz) {
  hn::LoadInterleaved3(Doubles(), numbers, xyz[0].lanes, xyz[1].lanes, xyz[2].lanes);
}
HWY_INLINE void store_vectors(const Wide* xyz, double* numbers) {
  hn::StoreInterleaved3(xyz[0].lanes, xyz[1].lanes, xyz[2].lanes, Doubles(), numbers);
}

/// Two numbers from every other record.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_pairs(Tag tag, const double* const* records, int offset) {
  if constexpr (constexpr int count = hn::MaxLanes(Tag()); count == 2) {
    return hn::LoadU(tag, records[0] + offset);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_pairs(half, records + count / 2, offset),
                       load_pairs(half, records, offset));
  }
}

template <class Tag>
HWY_INLINE void store_pairs(hn::Vec<Tag> pairs, Tag tag, double* const* records, int offset) {
  if constexpr (constexpr int count = hn::MaxLanes(Tag()); count == 2) {
    hn::StoreU(pairs, tag, records[0] + offset);
  } else {
    const hn::Half<Tag> half;
    store_pairs(hn::LowerHalf(half, pairs), half, records, offset);
    store_pairs(hn::UpperHalf(half, pairs), half, records + count / 2, offset);
  }
}

/// Two neighbouring numbers of each lane's record. Short loads and shuffles take a fraction of the
/// time of the processor's gather instruction.
HWY_INLINE void load_pair(const double* const* records, int offset, Wide* pair) {
  const auto even = load_pairs(Doubles(), records, offset);
  const auto odd = load_pairs(Doubles(), records + 1, offset);
  pair[0] = hn::InterleaveLower(Doubles(), even, odd);
  pair[1] = hn::InterleaveUpper(Doubles(), even, odd);
}
HWY_INLINE void store_pair(const Wide* pair, double* const* records, int offset) {
  const auto even = hn::InterleaveLower(Doubles(), pair[0].lanes, pair[1].lanes);
  const auto odd = hn::InterleaveUpper(Doubles(), pair[0].lanes, pair[1].lanes);
  store_pairs(even, Doubles(), records, offset);
  store_pairs(odd, Doubles(), records + 1, offset);
}

// An entry is read as one word, whose high half is the level.
using Words = hn::RebindToUnsigned<Doubles>;

HWY_INLINE hn::Vec<Words> load_entries(const Schedule::Entry* entries) {
  return hn::LoadU(Words(), reinterpret_cast<const std::uint64_t*>(entries));
}

/// A small whole number that is added to this lies in the low bits of the sum.
inline constexpr double first_whole = 0x1p52;

HWY_INLINE Wide load_levels(const Schedule::Entry* entries) {
  const auto levels = hn::BitCast(Doubles(), hn::ShiftRight<32>(load_entries(entries)));
  return Wide(hn::Or(levels, Wide(first_whole).lanes)) - first_whole;
}
HWY_INLINE void store_levels(Wide levels, Schedule::Entry* entries) {
  const auto high = hn::ShiftLeft<32>(hn::BitCast(Words(), (levels + first_whole).lanes));
  const auto low = hn::And(load_entries(entries), hn::Set(Words(), 0xffffffff));
  hn::StoreU(hn::Or(high, low), Words(), reinterpret_cast<std::uint64_t*>(entries));
}

#endif

inline constexpr unsigned all_lanes = (1U << width) - 1;

}  // namespace kyoho::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
