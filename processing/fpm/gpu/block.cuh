#pragma once

#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// The team of one block of `Threads` threads.
template <int Threads>
struct Block {
  static __device__ bool leads() { return threadIdx.x == 0; }

  template <class Body>
  static __device__ __forceinline__ void each(Size size, Body body) {
    visit(size, body);
    __syncthreads();
  }

  template <class Term>
  static __device__ __forceinline__ auto sum(Size size, Term term) {
    decltype(term(0, 0)) mine = 0;
    visit(size, [&](int x, int y) { mine += term(x, y); });
    return total(mine);
  }

  /// Of terms that are not negative.
  template <class Term>
  static __device__ __forceinline__ auto max(Size size, Term term) {
    decltype(term(0, 0)) mine = 0;
    visit(size, [&](int x, int y) { mine = fmax(mine, term(x, y)); });
    return combine(mine, [](auto a, auto b) { return fmax(a, b); });
  }

  /// Of one value from each thread.
  template <class T>
  static __device__ __forceinline__ T total(T mine) {
    return combine(mine, [](T a, T b) { return a + b; });
  }

 private:
  static constexpr int warp = 32;

  template <class Body>
  static __device__ __forceinline__ void visit(Size size, Body body) {
    const int across = Threads % size.width;
    const int down = Threads / size.width;
    int x = static_cast<int>(threadIdx.x) % size.width;
    for (int y = static_cast<int>(threadIdx.x) / size.width; y < size.height; y += down) {
      body(x, y);
      x += across;
      if (x >= size.width) {
        x -= size.width;
        ++y;
      }
    }
  }

  template <class T, class Combine>
  static __device__ __forceinline__ T across_warp(T mine, Combine both) {
    for (int apart = warp / 2; apart > 0; apart /= 2)
      mine = both(mine, __shfl_xor_sync(~0U, mine, apart));
    return mine;
  }

  template <class T, class Combine>
  static __device__ __forceinline__ T combine(T mine, Combine both) {
    __shared__ T of_warp[Threads / warp];
    const unsigned lane = threadIdx.x % warp;
    mine = across_warp(mine, both);
    if (lane == 0) of_warp[threadIdx.x / warp] = mine;
    __syncthreads();
    mine = lane < Threads / warp ? of_warp[lane] : 0;
    __syncthreads();
    return across_warp(mine, both);
  }
};

}  // namespace camtrig::fpm
