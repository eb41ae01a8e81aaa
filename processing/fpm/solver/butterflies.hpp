#pragma once

#include <array>
#include <utility>

#include "processing/fpm/solver/complex.hpp"

// The short Fourier transforms that both back ends build theirs from. `Real` is a number on the
// GPU, and on the CPU a vector of them. `Sign` is that of the exponent, and nothing is scaled.

namespace camtrig::fpm {

constexpr int inverse_sign = 1;
constexpr int forward_sign = -1;

/// Calls `body(i)` for each i from 0 to below `Count`, as a constant.
template <int Count, int Next = 0, class Body>
CAMTRIG_HOST_DEVICE void unrolled(Body body) {
  if constexpr (Next < Count) {
    body(std::integral_constant<int, Next>{});
    unrolled<Count, Next + 1>(body);
  }
}

/// Times `by`, or by its conjugate on the way forward.
template <int Sign, class Real, class Number>
CAMTRIG_HOST_DEVICE Complex<Real> turned(const Complex<Real>& value, const Complex<Number>& by) {
  const Number sine = Sign * by.im;
  return {value.re * by.re - value.im * sine, value.re * sine + value.im * by.re};
}

/// Times i, or -i on the way forward.
template <int Sign, class Real>
CAMTRIG_HOST_DEVICE Complex<Real> quarter_turned(const Complex<Real>& value) {
  return Sign > 0 ? Complex<Real>{-value.im, value.re} : Complex<Real>{value.im, -value.re};
}

/// In registers, for a power of two up to 16. `Number` is the type of a lane of `Real`.
template <int Sign, class Number, class Real, std::size_t N>
CAMTRIG_HOST_DEVICE void transform(std::array<Complex<Real>, N>& values) {
  if constexpr (N > 1) {
    std::array<Complex<Real>, N / 2> even;
    std::array<Complex<Real>, N / 2> odd;
    unrolled<N / 2>([&](int i) {
      even[i] = values[2 * i];
      odd[i] = values[2 * i + 1];
    });
    transform<Sign, Number>(even);
    transform<Sign, Number>(odd);
    unrolled<N / 2>([&](auto i) {
      constexpr std::array<Number, 4> cosines{1, 0.92387953251128674, 0.70710678118654752,
                                              0.38268343236508977};
      constexpr int sixteenths = decltype(i)::value * 16 / N;
      constexpr int rest = sixteenths % 4;
      Complex<Real> other = odd[i];
      if constexpr (rest > 0)
        other = turned<Sign>(other, Complex<Number>{cosines[rest], cosines[4 - rest]});
      if constexpr (sixteenths >= 4) other = quarter_turned<Sign>(other);
      values[i] = even[i] + other;
      values[i + N / 2] = even[i] - other;
    });
  }
}

}  // namespace camtrig::fpm
