#pragma once

#include <sys/uio.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/file.hpp"
#include "formats/samples.hpp"

namespace camtrig {

/// How an uncompressed frame lies in a file.
struct RawFormat {
  FrameLayout layout;  ///< Of the frame once it is upright, grey and unpacked.
  /// If not 0, samples take so many bits, the highest first; 16 is big-endian. Otherwise they are
  /// the layout's bytes or words.
  int packed_bits = 0;
  int spare_low_bits = 0;  ///< Below each word's value.
  Colours colours = Colours::grey;
  std::size_t row_padding = 0;  ///< Bytes.
  bool flipped = false;         ///< Whether the bottom row comes first.
  bool mirrored = false;        ///< Whether the right column does.

  /// That the first `rows` take in the file.
  std::uint64_t stored_bytes(std::int64_t rows) const;
  std::uint64_t stored_bytes() const { return stored_bytes(layout.height); }
};

/// Reads frames of one format, passing over their pixels as few times as it can.
class RawFrames {
 public:
  explicit RawFrames(const RawFormat& format) : format_(format) {}

  /// False if the file ends first.
  bool read(const File& file, std::uint64_t offset, std::byte* pixels);

 private:
  bool read_bottom_up(const File& file, std::uint64_t offset, std::byte* pixels);
  bool read_in_bands(const File& file, std::uint64_t offset, std::byte* pixels);
  void convert(const std::byte* stored, std::size_t count, std::byte* pixels);

  RawFormat format_;
  std::vector<iovec> rows_;
  std::vector<std::byte> band_;
  std::vector<std::byte> unpacked_;
};

}  // namespace camtrig
