#pragma once

#include <cmath>
#include <type_traits>
#include <vector>

#include "core/host_device.hpp"

namespace camtrig::fpm {

/// Unlike std::complex, it runs on the GPU and its products vectorise.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  friend CAMTRIG_HOST_DEVICE Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend CAMTRIG_HOST_DEVICE Complex operator-(Complex a, Complex b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend CAMTRIG_HOST_DEVICE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend CAMTRIG_HOST_DEVICE Complex operator*(Complex a, Real b) { return {a.re * b, a.im * b}; }
  friend CAMTRIG_HOST_DEVICE Complex conj(Complex a) { return {a.re, -a.im}; }
  friend CAMTRIG_HOST_DEVICE Real norm(Complex a) { return a.re * a.re + a.im * a.im; }
  friend CAMTRIG_HOST_DEVICE Real abs(Complex a) { return std::sqrt(norm(a)); }
  friend CAMTRIG_HOST_DEVICE Real arg(Complex a) { return std::atan2(a.im, a.re); }

  template <class Other>
  CAMTRIG_HOST_DEVICE Complex<Other> as() const {
    return {static_cast<Other>(re), static_cast<Other>(im)};
  }
};

// GCC vectorises no loop that copies a whole struct, and the GPU needs that for one wide access.

template <class Real>
CAMTRIG_HOST_DEVICE Complex<Real> load(const Complex<Real>& from) {
#ifdef __CUDA_ARCH__
  return from;
#else
  return {from.re, from.im};
#endif
}

template <class Real>
CAMTRIG_HOST_DEVICE void store(Complex<Real>& into, Complex<Real> value) {
#ifdef __CUDA_ARCH__
  into = value;
#else
  into.re = value.re;
  into.im = value.im;
#endif
}

/// Rows of values from the top down, as they pass between solver, stitcher and files.
using Field = std::vector<Complex<float>>;

template <class Real>
CAMTRIG_HOST_DEVICE Complex<Real> phasor(Real radians) {
  return {std::cos(radians), std::sin(radians)};
}

template <class To, class From>
std::vector<Complex<To>> converted(std::vector<Complex<From>> values) {
  if constexpr (std::is_same_v<To, From>) {
    return values;
  } else {
    std::vector<Complex<To>> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) result[i] = values[i].template as<To>();
    return result;
  }
}

}  // namespace camtrig::fpm
