#pragma once

#include <algorithm>
#include <bit>

#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// The team of one CPU thread, whose rows the compiler vectorises. No visit may touch what another
/// writes.
struct Solo {
  static constexpr bool leads() { return true; }

  template <class Body>
  static void each(Size size, Body body) {
    for (int y = 0; y < size.height; ++y) {
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (int x = 0; x < size.width; ++x) body(x, y);
    }
  }

  template <class Term>
  static auto sum(Size size, Term term) {
    decltype(term(0, 0)) total = 0;
    for (int y = 0; y < size.height; ++y) {
      decltype(total) row = 0;
#pragma omp simd reduction(+ : row)
      for (int x = 0; x < size.width; ++x) row += term(x, y);
      total += row;
    }
    return total;
  }

  /// Of terms that are not negative, whose bits are in the same order as integers.
  template <class Term>
  static auto max(Size size, Term term) {
    using Real = decltype(term(0, 0));
    using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    Bits most = 0;
    each(size, [&](int x, int y) { most = std::max(most, std::bit_cast<Bits>(term(x, y))); });
    return std::bit_cast<Real>(most);
  }
};

}  // namespace camtrig::fpm
