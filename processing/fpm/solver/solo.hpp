#pragma once

#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// The team of one CPU thread, whose rows the compiler vectorises. No visit may touch what another
/// writes.
struct Solo {
  static constexpr bool leads() { return true; }

  template <class Body>
  static void each(Size size, Body body) {
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) body(x, y);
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

  /// Of terms that are not negative.
  template <class Term>
  static auto max(Size size, Term term) {
    decltype(term(0, 0)) most = 0;
    for (int y = 0; y < size.height; ++y) {
#pragma omp simd reduction(max : most)
      for (int x = 0; x < size.width; ++x) {
        const auto value = term(x, y);
        most = value > most ? value : most;
      }
    }
    return most;
  }
};

}  // namespace camtrig::fpm
