#pragma once

#include "processing/fpm/solver/engine.hpp"

namespace camtrig::fpm {

/// Uses the fused kernel where tile, precision and card allow it, and cuFFT elsewhere.
std::unique_ptr<Engine> make_gpu_engine();

/// Always uses cuFFT: the baseline.
std::unique_ptr<Engine> make_cufft_engine();

}  // namespace camtrig::fpm
