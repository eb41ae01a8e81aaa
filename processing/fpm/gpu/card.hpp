#pragma once

#include <cufft.h>

#include <array>
#include <span>
#include <vector>

#include "core/error.hpp"
#include "gpu/runtime/owners.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// A stream, with copies from and to ordinary memory.
class Queue {
 public:
  cudaStream_t get() const { return stream_.get(); }

  /// `values` may change as soon as it returns.
  template <class T, class Values>
  void upload(T* into, const Values& values) const {
    copy(into, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  }

  template <class T>
  void download(std::span<T> into, const T* from) const {
    copy(into.data(), from, into.size_bytes(), cudaMemcpyDeviceToHost);
    wait();
  }

  template <class T>
  std::vector<T> fetch(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    download(std::span(values), from);
    return values;
  }

  void wait() const { gpu::check(cudaStreamSynchronize(get()), "reconstruct"); }

 private:
  void copy(void* into, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    gpu::check(cudaMemcpyAsync(into, from, bytes, kind, get()), "copy");
  }

  gpu::Stream stream_ = gpu::make_stream();
};

/// Transforms `count` pictures that lie back to back, in place and unscaled.
template <class Real>
class CufftPlan {
 public:
  CufftPlan(Size size, int count, cudaStream_t stream) {
    std::array sides{size.height, size.width};
    check(cufftPlanMany(&plan_, 2, sides.data(), nullptr, 0, 0, nullptr, 0, 0,
                        is_double ? CUFFT_Z2Z : CUFFT_C2C, count));
    check(cufftSetStream(plan_, stream));
  }
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan() { cufftDestroy(plan_); }

  /// `direction` is CUFFT_FORWARD or CUFFT_INVERSE.
  void run(Complex<Real>* pictures, int direction) const {
    if constexpr (is_double) {
      auto* values = reinterpret_cast<cufftDoubleComplex*>(pictures);
      check(cufftExecZ2Z(plan_, values, values, direction));
    } else {
      auto* values = reinterpret_cast<cufftComplex*>(pictures);
      check(cufftExecC2C(plan_, values, values, direction));
    }
  }

 private:
  static constexpr bool is_double = std::is_same_v<Real, double>;

  static void check(cufftResult result) {
    if (result == CUFFT_ALLOC_FAILED) throw Error("the GPU is out of memory: lower memory_mb");
    if (result != CUFFT_SUCCESS) throw Error("cuFFT failed with code {}", static_cast<int>(result));
  }

  cufftHandle plan_ = 0;
};

}  // namespace camtrig::fpm
