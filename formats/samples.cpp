#include "formats/samples.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/pixel_loader.hpp"

namespace camtrig {
namespace {

/// Callers' buffers need not be aligned.
using Word [[gnu::aligned(1), gnu::may_alias]] = std::uint16_t;

Word* as_words(std::byte* bytes) { return reinterpret_cast<Word*>(bytes); }

}  // namespace

void rgb_to_luma(const std::byte* rgb, Packing packing, std::size_t count, std::byte* grey) {
  if (packing == Packing::byte) {
    const auto* in = reinterpret_cast<const std::uint8_t*>(rgb);
    for (std::size_t x = 0; x < count; ++x, in += 3)
      grey[x] = static_cast<std::byte>(luma(in[0], in[1], in[2]));
  } else {
    const Word* in = reinterpret_cast<const Word*>(rgb);
    for (std::size_t x = 0; x < count; ++x, in += 3) as_words(grey)[x] = luma(in[0], in[1], in[2]);
  }
}

void unpack_high_first(const std::byte* packed, int bits, std::size_t count, std::byte* words) {
  const std::size_t size = (count * bits + 7) / 8;
  const auto window_at = [&](std::size_t sample) {
    const std::size_t first = sample * bits / 8;
    std::uint64_t window = 0;
    if (first + sizeof window <= size)
      std::memcpy(&window, packed + first, sizeof window);
    else
      std::memcpy(&window, packed + first, size - first);
    return be64toh(window) << sample * bits % 8;
  };
  // Four samples start on a byte or half way into one, so they always fit in one window.
  std::size_t x = 0;
  for (; x + 4 <= count; x += 4) {
    std::uint64_t window = window_at(x);
    for (int i = 0; i < 4; ++i, window <<= bits) as_words(words)[x + i] = window >> (64 - bits);
  }
  for (; x < count; ++x) as_words(words)[x] = window_at(x) >> (64 - bits);
}

void unpack_row(const std::byte* row, Packing packing, int count, std::byte* words) {
  with_packing(packing, [&](auto constant) {
    constexpr Packing known = decltype(constant)::value;
    // Four pixels fill whole bytes in every packing, which makes each shift a constant.
    for (; count >= 4; count -= 4, row += packed_bytes(known, 4), words += 4 * sizeof(Word))
      for (int x = 0; x < 4; ++x) as_words(words)[x] = load_pixel<known>(row, x);
    for (int x = 0; x < count; ++x) as_words(words)[x] = load_pixel<known>(row, x);
  });
}

void flip_rows(std::byte* pixels, const FrameLayout& layout) {
  const std::size_t stride = layout.stride;
  for (std::byte *top = pixels, *bottom = pixels + layout.bytes() - stride; top < bottom;
       top += stride, bottom -= stride)
    std::swap_ranges(top, top + stride, bottom);
}

void mirror_rows(std::byte* pixels, const FrameLayout& layout) {
  for (int y = 0; y < layout.height; ++y) {
    std::byte* row = pixels + y * layout.stride;
    if (layout.packing == Packing::byte)
      std::reverse(row, row + layout.width);
    else
      std::ranges::reverse(reinterpret_cast<std::array<std::byte, 2>*>(row),
                           reinterpret_cast<std::array<std::byte, 2>*>(row) + layout.width);
  }
}

}  // namespace camtrig
