#include "formats/plain_png.hpp"

#include <endian.h>
#include <libdeflate.h>
#include <png.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "formats/raw_bytes.hpp"
#include "formats/samples.hpp"

namespace camtrig {
namespace {

std::uint32_t number_at(const char* bytes) {
  std::uint32_t number = 0;
  std::memcpy(&number, bytes, sizeof number);
  return be32toh(number);
}

/// The contents of the IDAT chunks, joined. Empty if the file is cut short or fails a checksum.
std::string image_data(std::string_view file) {
  constexpr std::size_t signature_bytes = 8;
  constexpr std::size_t frame_bytes = 12;  // A chunk's size and name, and after it a checksum.
  std::string data;
  data.reserve(file.size());
  for (std::size_t at = signature_bytes; at + frame_bytes <= file.size();) {
    const std::size_t size = number_at(&file[at]);
    if (at + frame_bytes + size > file.size() ||
        libdeflate_crc32(0, &file[at + 4], 4 + size) != number_at(&file[at + 8 + size]))
      break;
    if (file.substr(at + 4, 4) == "IEND") return data;
    if (file.substr(at + 4, 4) == "IDAT") data += file.substr(at + 8, size);
    at += frame_bytes + size;
  }
  return "";
}

bool inflate(const std::string& data, std::span<std::byte> into) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater &&
         libdeflate_zlib_decompress(inflater.get(), data.data(), data.size(), into.data(),
                                    into.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

/// Whichever neighbour is nearest to left + up - corner. Noise would defeat a branch.
int paeth(int left, int up, int corner) {
  const int from_left = std::abs(up - corner);
  const int from_up = std::abs(left - corner);
  const int from_corner = std::abs(left + up - 2 * corner);
  const int other = up ^ ((up ^ corner) & -static_cast<int>(from_corner < from_up));
  return left ^ ((left ^ other) & -static_cast<int>(std::min(from_up, from_corner) < from_left));
}

/// Adds to each byte what was predicted from the same byte of the pixels left of and above it.
template <int PixelBytes, class Predict>
void add_predictions(std::span<std::uint8_t> row, const std::uint8_t* above, Predict predict) {
  std::array<std::uint8_t, PixelBytes> left{};
  std::array<std::uint8_t, PixelBytes> corner{};
  for (std::size_t x = 0; x < row.size(); x += PixelBytes) {
    for (int i = 0; i < PixelBytes; ++i) {
      const std::uint8_t up = above[x + i];
      left[i] = row[x + i] += predict(left[i], up, corner[i]);
      corner[i] = up;
    }
  }
}

/// Each row starts with a byte that names its filter. False if one is unknown.
template <int PixelBytes>
bool unfilter(std::span<std::byte> rows, std::size_t step) {
  const std::vector<std::uint8_t> zeros(step);
  const std::uint8_t* above = zeros.data();
  for (; !rows.empty(); rows = rows.subspan(step)) {
    const std::span row(reinterpret_cast<std::uint8_t*>(&rows[1]), step - 1);
    const auto add = [&](auto predict) { add_predictions<PixelBytes>(row, above, predict); };
    switch (std::to_integer<int>(rows[0])) {
      case PNG_FILTER_VALUE_NONE: break;
      case PNG_FILTER_VALUE_SUB: add([](int left, int, int) { return left; }); break;
      case PNG_FILTER_VALUE_UP: add([](int, int up, int) { return up; }); break;
      case PNG_FILTER_VALUE_AVG: add([](int left, int up, int) { return (left + up) / 2; }); break;
      case PNG_FILTER_VALUE_PAETH:
        add([](int left, int up, int corner) { return paeth(left, up, corner); });
        break;
      default: return false;
    }
    above = row.data();
  }
  return true;
}

}  // namespace

bool read_plain_png(const std::filesystem::path& path, const FrameLayout& layout, int channels,
                    std::byte* pixels) {
  constexpr std::size_t most_bytes = std::size_t{128} << 20;
  const File file(path, O_RDONLY);
  const std::size_t step = 1 + channels * layout.stride;
  const std::size_t bytes = step * layout.height;
  if (file.size() > most_bytes || bytes > most_bytes) return false;
  const auto memory = uninitialised_bytes(bytes);
  const std::span rows(memory.get(), bytes);
  const bool has_words = layout.packing == Packing::word;
  auto* restore = has_words ? unfilter<2> : unfilter<1>;
  if (channels == 3) restore = has_words ? unfilter<6> : unfilter<3>;
  if (!inflate(image_data(read_text(file, 0, file.size())), rows) || !restore(rows, step))
    return false;
  for (int y = 0; y < layout.height; ++y, pixels += layout.stride) {
    std::byte* row = &rows[y * step + 1];
    if (has_words) unpack_high_first(row, 16, channels * layout.width, row);
    if (channels == 1)
      std::memcpy(pixels, row, layout.stride);
    else
      rgb_to_luma(row, layout.packing, layout.width, pixels);
  }
  return true;
}

}  // namespace camtrig
