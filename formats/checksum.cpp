#include "formats/checksum.hpp"

#include <fmt/core.h>

#define XXH_STATIC_LINKING_ONLY  // For a state on the stack.
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>  // Redirects the calls below to the widest vectors this CPU has.
#endif

#include "formats/samples.hpp"

namespace camtrig {

PlainRows::PlainRows(const FrameLayout& layout)
    : layout_(layout), row_bytes_(make_layout(layout.width, layout.height, layout.bits).stride) {
  if (layout.packing != Packing::byte && layout.packing != Packing::word)
    unpacked_.resize(row_bytes_);
}

std::span<const std::byte> PlainRows::row(const std::byte* pixels, int y) {
  const std::byte* start = pixels + y * layout_.stride;
  if (unpacked_.empty()) return {start, row_bytes_};
  unpack_row(start, layout_.packing, layout_.width, unpacked_.data());
  return unpacked_;
}

std::uint64_t PlainRows::checksum(const std::byte* pixels, FrameNumber number) {
  if (unpacked_.empty() && layout_.stride == row_bytes_)
    return XXH3_64bits_withSeed(pixels, layout_.bytes(), number);
  XXH3_state_t state{};
  XXH3_64bits_reset_withSeed(&state, number);
  for (int y = 0; y < layout_.height; ++y)
    XXH3_64bits_update(&state, row(pixels, y).data(), row_bytes_);
  return XXH3_64bits_digest(&state);
}

void RecordingChecksum::add(std::uint64_t frame_checksum) {
  value_ = XXH3_64bits_withSeed(&frame_checksum, sizeof frame_checksum, value_);
}

std::string RecordingChecksum::text() const { return fmt::format("xxh3:{:016x}", value_); }

}  // namespace camtrig
