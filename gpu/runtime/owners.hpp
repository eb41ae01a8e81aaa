#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "gpu/runtime/device.hpp"

// Move-only owners of CUDA's resources. `get()` gives the view that calls take.

namespace camtrig::gpu {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { Release(handle); }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;
using Pinning = std::unique_ptr<std::byte, Releaser<cudaHostUnregister>>;
template <class T>
using DeviceArray = std::unique_ptr<T, Releaser<cudaFree>>;
/// Host memory that kernels read and write in place.
template <class T>
using MappedArray = std::unique_ptr<T, Releaser<cudaFreeHost>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

/// Between two timed events that have both happened.
inline double seconds_between(const Event& start, const Event& end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "read its clock");
  return milliseconds / 1e3;
}

/// Zeroed by the time it returns.
template <class T>
DeviceArray<T> make_device_array(std::size_t count) {
  const std::size_t bytes = std::max<std::size_t>(count, 1) * sizeof(T);
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate memory");
  DeviceArray<T> array(static_cast<T*>(memory));
  check(cudaMemset(memory, 0, bytes), "clear memory");
  check(cudaStreamSynchronize(nullptr), "clear memory");
  return array;
}

template <class T>
MappedArray<T> make_mapped_array(std::size_t count) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T), cudaHostAllocMapped),
        "allocate host memory");
  return MappedArray<T>(static_cast<T*>(memory));
}

inline Pinning pin(std::span<std::byte> memory) {
  check(cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterMapped), "pin the ring");
  return Pinning(memory.data());
}

/// The address by which kernels reach pinned memory.
template <class T>
T* on_device(T* pinned) {
  void* address = nullptr;
  check(cudaHostGetDevicePointer(&address, pinned, 0), "map host memory");
  return static_cast<T*>(address);
}

}  // namespace camtrig::gpu
