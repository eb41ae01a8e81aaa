#pragma once

#include <cstdint>

#include "core/pixel_loader.hpp"
#include "trigger/plan.hpp"

namespace camtrig::gpu {

/// One tile's stored bytes, in one thread's registers.
template <Packing P>
class Tile {
 public:
  __device__ Tile(const FrameLayout& layout, const std::byte* frame, int x, int y)
      : full_scale_(layout.full_scale()) {
    const std::byte* corner = frame + y * tile_side * layout.stride + x * row_bytes;
    const int last_row = min(tile_side, layout.height - y * tile_side) - 1;
    const auto row_start = [&](int row) { return corner + min(row, last_row) * layout.stride; };
    // The loops are apart so that all of a tile's loads are in flight at once.
    if ((P == Packing::byte || P == Packing::word) && layout.stride % row_bytes == 0) {
#pragma unroll
      for (int row = 0; row < tile_side; ++row) rows_[row].load_aligned(row_start(row));
    } else {
#pragma unroll
      for (int row = 0; row < tile_side; ++row) rows_[row].load(row_start(row));
    }
  }

  /// Of the covered pixels.
  __device__ uint2 sum_and_brightest(Coverage coverage) {
    std::uint32_t sum = 0;
    std::uint32_t brightest = 0;
    if (P == Packing::byte && coverage == whole_tile) {
      // Four pixels at a time. The greatest of some half-words has the greatest high byte.
#pragma unroll
      for (Row& row : rows_) {
        row.keep_packed();
#pragma unroll
        for (const std::uint32_t word : row.words) {
          sum = __dp4a(word, 0x01010101U, sum);
          brightest = __vimax3_u16x2(brightest, word, word << 8);
        }
      }
      return {sum, max(brightest >> 24, brightest >> 8 & 0xFF)};
    }
    for_each_level(coverage, [&](std::uint32_t level) {
      sum += level;
      brightest = max(brightest, level);
    });
    return {sum, brightest};
  }

  /// Calls `body(level)` for each covered pixel.
  template <class Body>
  __device__ void for_each_level(Coverage coverage, Body body) {
    // Left to itself the compiler would unpack all 64 pixels once, and run out of registers.
#pragma unroll
    for (Row& row : rows_) row.keep_packed();
    if (coverage == whole_tile) {
#pragma unroll
      for (int i = 0; i < tile_side * tile_side; ++i) body(level(i));
    } else {
#pragma unroll
      for (int i = 0; i < tile_side * tile_side; ++i)
        if (coverage >> i & 1) body(level(i));
    }
  }

 private:
  static constexpr int row_bytes = packed_bytes(P, tile_side);
  static constexpr int row_words = (row_bytes + 3) / 4;

  struct Row {
    std::uint32_t words[row_words];

    __device__ std::uint32_t operator[](int byte) const {
      return __byte_perm(words[byte / 4], 0, 0x4440 + byte % 4);
    }

    __device__ void load_aligned(const std::byte* start) {
      if constexpr (P == Packing::byte) {
        const uint2 all = *reinterpret_cast<const uint2*>(start);
        words[0] = all.x, words[1] = all.y;
      } else if constexpr (P == Packing::word) {
        const uint4 all = *reinterpret_cast<const uint4*>(start);
        words[0] = all.x, words[1] = all.y, words[2] = all.z, words[3] = all.w;
      }
    }

    __device__ void load(const std::byte* start) {
      // Few wide loads, since they queue with the histogram's accesses to shared memory.
      const auto misalignment = reinterpret_cast<std::uintptr_t>(start) % sizeof(uint2);
      const auto* aligned = reinterpret_cast<const uint2*>(start - misalignment);
      constexpr int pairs = (row_bytes + 2 * (sizeof(uint2) - 1)) / sizeof(uint2);
      std::uint32_t around[2 * pairs + 1] = {};
#pragma unroll
      for (int i = 0; i < pairs; ++i) {
        const uint2 pair = aligned[i];
        around[2 * i] = pair.x, around[2 * i + 1] = pair.y;
      }
      const auto word = [&](int i) { return misalignment < 4 ? around[i] : around[i + 1]; };
#pragma unroll
      for (int i = 0; i < row_words; ++i)
        words[i] = __funnelshift_r(word(i), word(i + 1), 8 * misalignment);
    }

    __device__ void keep_packed() {
#pragma unroll
      for (std::uint32_t& word : words) asm volatile("" : "+r"(word));
    }
  };

  __device__ std::uint32_t level(int i) const {
    const std::uint32_t stored = load_pixel<P>(rows_[i / tile_side], i % tile_side);
    return P == Packing::word ? min(stored, full_scale_) : stored;
  }

  Row rows_[tile_side];
  std::uint32_t full_scale_;
};

}  // namespace camtrig::gpu
