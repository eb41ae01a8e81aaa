#pragma once

#include "gpu/runtime/device.hpp"
#include "processing/fpm/solver/engine.hpp"

namespace camtrig::fpm {

/// Uses the fused kernel where tile, precision and `card` allow it, and cuFFT elsewhere. `card` is
/// the current one, or that with lower limits.
std::unique_ptr<Engine> make_gpu_engine(const gpu::Device& card);

}  // namespace camtrig::fpm
