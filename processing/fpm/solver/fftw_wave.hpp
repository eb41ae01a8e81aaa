#pragma once

#include <fftw3.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>

#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan_s;
  static constexpr auto allocate = fftwf_alloc_complex;
  static constexpr auto release = fftwf_free;
  static constexpr auto plan = fftwf_plan_many_dft;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan_s;
  static constexpr auto allocate = fftw_alloc_complex;
  static constexpr auto release = fftw_free;
  static constexpr auto plan = fftw_plan_many_dft;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// Of FFTW's calls, only executing a plan is thread-safe.
inline std::mutex fftw_planner;

/// A picture that is transformed in place, unscaled. Its spectrum counts only in the first `rows`.
template <class Real>
class FftwWave {
 public:
  FftwWave(Size size, int rows)
      // Columns whose samples lie a power of two apart evict each other from the cache.
      : size_(size), pitch_((size.width + 7) / 8 * 8 + 4) {
    const std::lock_guard lock(fftw_planner);
    auto* values = Api::allocate(static_cast<std::size_t>(pitch_) * size.height);
    if (values == nullptr) throw std::bad_alloc();
    values_.reset(reinterpret_cast<Complex<Real>*>(values));
    // Measured plans are hardly faster, and would round differently from run to run.
    const auto plan = [&](int length, int count, int stride, int distance, int sign) {
      return Plan(Api::plan(1, &length, count, values, nullptr, stride, distance, values, nullptr,
                            stride, distance, sign, FFTW_ESTIMATE));
    };
    rows_back_ = plan(size.width, rows, 1, pitch_, FFTW_BACKWARD);
    columns_back_ = plan(size.height, size.width, pitch_, 1, FFTW_BACKWARD);
    columns_forth_ = plan(size.height, size.width, pitch_, 1, FFTW_FORWARD);
    rows_forth_ = plan(size.width, rows, 1, pitch_, FFTW_FORWARD);
  }

  Complex<Real>* data() const { return values_.get(); }
  int pitch() const { return pitch_; }

  void clear() { std::fill_n(&data()->re, 2 * pitch_ * size_.height, Real{0}); }

  void inverse() {
    Api::execute(rows_back_.get());
    Api::execute(columns_back_.get());
  }

  void forward() {
    Api::execute(columns_forth_.get());
    Api::execute(rows_forth_.get());
  }

 private:
  using Api = Fftw<Real>;
  using Handle = Api::Plan;

  struct Release {
    void operator()(Complex<Real>* values) const { Api::release(values); }
    void operator()(Handle* plan) const {
      const std::lock_guard lock(fftw_planner);
      Api::destroy(plan);
    }
  };
  using Plan = std::unique_ptr<Handle, Release>;

  Size size_;
  int pitch_;
  std::unique_ptr<Complex<Real>, Release> values_;
  Plan rows_back_;
  Plan columns_back_;
  Plan columns_forth_;
  Plan rows_forth_;
};

}  // namespace camtrig::fpm
