#pragma once

#include <cufft.h>

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "core/error.hpp"
#include "gpu/runtime/owners.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// A stream, with copies from and to ordinary memory. They go through pinned memory of its own,
/// since the driver's is shared by all threads.
class Queue {
 public:
  cudaStream_t get() const { return stream_.get(); }

  /// Returns once it is there.
  template <class T, class Values>
  void upload(T* into, const Values& values) const {
    const auto bytes = std::as_bytes(std::span<const T>(values));
    in_pieces(bytes.size(), [&](std::size_t at, std::size_t count) {
      std::memcpy(pinned_.get(), &bytes[at], count);
      copy(reinterpret_cast<std::byte*>(into) + at, pinned_.get(), count);
    });
  }

  template <class T>
  void download(std::span<T> into, const T* from) const {
    const auto bytes = std::as_writable_bytes(into);
    in_pieces(bytes.size(), [&](std::size_t at, std::size_t count) {
      copy(pinned_.get(), reinterpret_cast<const std::byte*>(from) + at, count);
      std::memcpy(&bytes[at], pinned_.get(), count);
    });
  }

  template <class T>
  std::vector<T> fetch(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    download(std::span(values), from);
    return values;
  }

  void wait() const { gpu::check(cudaStreamSynchronize(get()), "reconstruct"); }

 private:
  static constexpr std::size_t piece_bytes = 2 << 20;

  template <class Move>
  static void in_pieces(std::size_t bytes, Move move) {
    for (std::size_t at = 0; at < bytes; at += piece_bytes)
      move(at, std::min(piece_bytes, bytes - at));
  }

  void copy(void* into, const void* from, std::size_t bytes) const {
    gpu::check(cudaMemcpyAsync(into, from, bytes, cudaMemcpyDefault, get()), "copy");
    wait();
  }

  gpu::Stream stream_ = gpu::make_stream();
  gpu::MappedArray<std::byte> pinned_ = gpu::make_mapped_array<std::byte>(piece_bytes);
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
