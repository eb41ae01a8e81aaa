#pragma once

#include <cstdint>

#include "core/host_device.hpp"

// Scoring is written once, for a team of lanes that run in step: one thread on the CPU, whose
// loops the compiler vectorises, and a warp on the GPU. A team type has the members of `Solo`.
//
// Results must not depend on the team, so whatever is reduced is reduced exactly: integers, or
// the least or greatest of floats.

// Unrolls a short loop in full, without which the loop around it is not vectorised.
#ifdef __CUDACC__
#define CAMTRIG_UNROLL
#else
#define CAMTRIG_UNROLL _Pragma("GCC unroll 8")
#endif

namespace camtrig {

struct Solo {
  static constexpr int lanes = 1;
  static constexpr int lane() { return 0; }
  /// Combines one value from each lane, and gives every lane the result.
  template <class T, class Combine>
  static constexpr T combine(const T& mine, Combine /*unused*/) {
    return mine;
  }
  /// Makes what each lane has written visible to the others.
  static void sync() {}
  /// Calls `body` with a T that all lanes share.
  template <class T, class Body>
  static void with_scratch(Body body) {
    T scratch;
    body(scratch);
  }
};

/// Indices `begin` up to `end`.
struct Range {
  int begin = 0;
  int end = 0;
};

/// Piece `index` of `count` items cut into `pieces` nearly equal ones.
constexpr Range piece_of(int count, int index, int pieces) {
  return {static_cast<int>(std::int64_t{count} * index / pieces),
          static_cast<int>(std::int64_t{count} * (index + 1) / pieces)};
}

struct Add {
  template <class T>
  constexpr T operator()(T a, T b) const {
    return a + b;
  }
};

struct Least {
  template <class T>
  constexpr T operator()(T a, T b) const {
    return b < a ? b : a;
  }
};

struct Greatest {
  template <class T>
  constexpr T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

// Unlike std::min and std::max these take values, which keeps loops vectorisable.
template <class T>
constexpr T least(T a, T b) {
  return Least{}(a, b);
}

template <class T>
constexpr T greatest(T a, T b) {
  return Greatest{}(a, b);
}

/// The nearest to `value` from -`reach` to `reach`.
constexpr float within(float value, float reach) { return least(greatest(value, -reach), reach); }

/// By way of a signed integer, which every vector unit converts in one step.
constexpr float as_float(std::uint32_t sum) { return static_cast<float>(static_cast<int>(sum)); }

/// Floats that are not negative order as their bits do, and integers reduce faster.
CAMTRIG_HOST_DEVICE std::uint32_t bits_of(float value) {
  return __builtin_bit_cast(std::uint32_t, value);
}
CAMTRIG_HOST_DEVICE float float_of(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }

/// Calls `body(i)` for each index. No call may touch what another writes.
template <class Team, class Body>
CAMTRIG_HOST_DEVICE void for_each(Range range, Body body) {
#ifdef __CUDA_ARCH__
#pragma unroll 2
#elif !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC ivdep
#endif
  for (int i = range.begin + Team::lane(); i < range.end; i += Team::lanes) body(i);
}

/// Combines `term(i)` over the range, from `identity`. A warp takes `Overlap` terms at once.
template <class Team, int Overlap = 5, class T, class Combine, class Term>
CAMTRIG_HOST_DEVICE T reduce(Range range, T identity, Combine combine, Term term) {
  T mine = identity;
#ifdef __CUDA_ARCH__
#pragma unroll Overlap
#endif
  for (int i = range.begin + Team::lane(); i < range.end; i += Team::lanes)
    mine = combine(mine, term(i));
  return Team::combine(mine, combine);
}

/// Runs `body` on one lane, after the others have read and before they read on.
template <class Team, class Body>
CAMTRIG_HOST_DEVICE void once(Body body) {
  Team::sync();
  if (Team::lane() == 0) body();
  Team::sync();
}

}  // namespace camtrig
