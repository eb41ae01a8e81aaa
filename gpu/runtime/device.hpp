#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace camtrig::gpu {

/// Throws Error unless `status` is success. `action` completes "the GPU failed to ...".
void check(cudaError_t status, const char* action);

struct Device {
  std::string name;
  int multiprocessors = 0;
  int max_shared_bytes = 0;  ///< For one block that asks for it.
};

/// The current device. Throws Error that says why there is none.
Device current_device();

}  // namespace camtrig::gpu
