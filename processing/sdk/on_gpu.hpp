#pragma once

#include <string>

#include "gpu/runtime/device.hpp"

namespace camtrig::stage {

/// For a GPU module: CAMTRIG_STAGE("What it does", stage::OnGpu<MyStage>(arguments))
template <class Base>
class OnGpu : public Base {
 public:
  using Base::Base;

  std::string start_gpu() override {
    std::string name = gpu::current_device().name;
    gpu::check(cudaFree(nullptr), "start");
    return name;
  }
};

}  // namespace camtrig::stage
