#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "processing/image/findings.hpp"
#include "processing/image/operations.hpp"

// Each call queues kernels that do an operation on all the frames of a pass. Pointers are to the
// card's memory.

namespace camtrig::image::kernels {

struct Pass {
  const std::byte* from;
  std::byte* to;
  int width, height, frames;
  int full_scale;  ///< Above 255, pixels are words.
  cudaStream_t stream;
};

// filters.cu
void gaussian(const Pass& pass, int size, const std::uint32_t* taps);
void box(const Pass& pass, const Box& box);
void adaptive(const Pass& pass, const Adaptive& adaptive);
void morph(const Pass& pass, const Morph& morph);
void weighted(const Pass& pass, const Weighted& sum, const float* weights);
void gradient(const Pass& pass);

// medians.cu
void median(const Pass& pass, const Median& median);

// levels.cu
void threshold(const Pass& pass, int level);
void correct(const Pass& pass, const float* levels, bool is_gain);
constexpr int table_size(int full_scale) { return full_scale > 255 ? 1 << 16 : 1 << 10; }
/// `tables` has that many entries for each frame.
void otsu(const Pass& pass, int* tables);
void equalise(const Pass& pass, int* tables);
/// Gives two keys a frame, of the minimum and the maximum, and writes no pixels. A key is the level
/// (for the maximum, its complement to 65535) times 2^32, plus the place.
void find_extremes(const Pass& pass, unsigned long long* keys);

// regions.cu; `labels` and `marks` have room for each pixel of the pass.
void canny(const Pass& pass, const Canny& canny, int* labels, int* marks);
/// Counts the components of all frames.
void label_components(const Pass& pass, int* labels, int* marks, int* count);
/// After that, fills `table` in any order, with places that go on from frame to frame.
void measure_components(const Pass& pass, const int* labels, const int* marks, int least_area,
                        Component* table);

}  // namespace camtrig::image::kernels
