#include "formats/samples.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/pixel_loader.hpp"

namespace camtrig {
namespace {

/// Callers' buffers need not be aligned.
using Word [[gnu::aligned(1), gnu::may_alias]] = std::uint16_t;

Word* as_words(std::byte* bytes) { return reinterpret_cast<Word*>(bytes); }

template <Colours Order, class Sample>
void to_luma(const std::byte* pixels, std::size_t count, std::byte* grey) {
  constexpr int red = Order == Colours::rgb ? 0 : 2;
  for (std::size_t x = 0; x < count; ++x) {
    std::array<Sample, channels_of(Order)> pixel;
    std::memcpy(&pixel, pixels + x * sizeof pixel, sizeof pixel);
    const auto level = static_cast<Sample>(luma(pixel[red], pixel[1], pixel[2 - red]));
    std::memcpy(grey + x * sizeof level, &level, sizeof level);
  }
}

template <Colours Order>
void to_luma(const std::byte* pixels, Packing packing, std::size_t count, std::byte* grey) {
  if (packing == Packing::byte) return to_luma<Order, std::uint8_t>(pixels, count, grey);
  to_luma<Order, std::uint16_t>(pixels, count, grey);
}

using ByteVector [[gnu::vector_size(16)]] = std::uint8_t;
using WordVector [[gnu::vector_size(16)]] = std::uint16_t;

/// Unpacks eight samples at a time while a whole vector can be loaded, and returns how many it did.
/// Each word gets the two bytes that hold its sample, and a multiplication lines their bits up.
template <int Bits, int... Lane>
std::size_t unpack_vectors(const std::byte* packed, std::size_t count, std::byte* words,
                           std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr WordVector factors{(1 << Lane * Bits % 8)...};
  std::size_t x = 0;
  for (; x + 16 <= count; x += 8, packed += Bits) {
    ByteVector bytes;
    std::memcpy(&bytes, packed, sizeof bytes);
    const ByteVector pairs =
        __builtin_shufflevector(bytes, bytes, (Lane / 2 * Bits / 8 + 1 - Lane % 2)...,
                                ((Lane / 2 + 4) * Bits / 8 + 1 - Lane % 2)...);
    const WordVector values = std::bit_cast<WordVector>(pairs) * factors >> (16 - Bits);
    std::memcpy(words + x * sizeof(Word), &values, sizeof values);
  }
  return x;
}

std::size_t unpack_vectors(const std::byte* packed, int bits, std::size_t count, std::byte* words) {
  constexpr auto lanes = std::make_integer_sequence<int, 8>();
  switch (bits) {
    case 10: return unpack_vectors<10>(packed, count, words, lanes);
    case 12: return unpack_vectors<12>(packed, count, words, lanes);
    case 16: return unpack_vectors<16>(packed, count, words, lanes);
    default: return 0;
  }
}

}  // namespace

void rgb_to_luma(const std::byte* rgb, Packing packing, std::size_t count, std::byte* grey,
                 Colours colours) {
  if (colours == Colours::bgr) return to_luma<Colours::bgr>(rgb, packing, count, grey);
  if (colours == Colours::bgrx) return to_luma<Colours::bgrx>(rgb, packing, count, grey);
  to_luma<Colours::rgb>(rgb, packing, count, grey);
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
  std::size_t x = unpack_vectors(packed, bits, count, words);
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

bool exceeds_depth(const std::byte* words, std::size_t count, int bits) {
  std::uint16_t used = 0;
  for (std::size_t x = 0; x < count; ++x) used |= reinterpret_cast<const Word*>(words)[x];
  return used >> bits != 0;
}

void shift_down(std::byte* words, std::size_t count, int bits) {
  for (std::size_t x = 0; x < count; ++x) as_words(words)[x] >>= bits;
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
