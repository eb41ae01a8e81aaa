#include "gpu/runtime/device.hpp"

#include "core/error.hpp"

namespace camtrig::gpu {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later launch would report it again.
  throw Error("the GPU failed to {}: {}", action, cudaGetErrorString(status));
}

Device current_device() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw Error("no NVIDIA driver is installed");
  int index = 0;
  check(cudaGetDevice(&index), "start");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "start");
  if (10 * properties.major + properties.minor < 75)
    throw Error("the {} is too old: camtrig needs a Turing card or later", properties.name);
  return {.name = properties.name,
          .multiprocessors = properties.multiProcessorCount,
          .max_shared_bytes = static_cast<int>(properties.sharedMemPerBlockOptin)};
}

}  // namespace camtrig::gpu
