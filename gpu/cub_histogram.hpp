#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "core/frame_layout.hpp"

namespace camtrig::gpu {

/// `cub::DeviceHistogram` over an unpacked frame on the card. With a null `scratch` it only sets
/// `scratch_bytes`.
void cub_histogram(void* scratch, std::size_t& scratch_bytes, const FrameLayout& layout,
                   const std::byte* frame, std::uint32_t* counts, int bins, cudaStream_t stream);

}  // namespace camtrig::gpu
