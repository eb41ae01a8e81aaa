#include <cub/device/device_histogram.cuh>

#include "gpu/cub_histogram.hpp"
#include "gpu/runtime/device.hpp"

namespace camtrig::gpu {

void cub_histogram(void* scratch, std::size_t& scratch_bytes, const FrameLayout& layout,
                   const std::byte* frame, std::uint32_t* counts, int bins, cudaStream_t stream) {
  // As one long row, which is CUB's fastest case.
  const auto count = [&](const auto* pixels) {
    return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, pixels, counts, bins + 1, 0,
                                               1 << layout.bits, layout.width * layout.height,
                                               stream);
  };
  check(layout.packing == Packing::byte ? count(reinterpret_cast<const std::uint8_t*>(frame))
                                        : count(reinterpret_cast<const std::uint16_t*>(frame)),
        "run CUB's histogram");
}

}  // namespace camtrig::gpu
