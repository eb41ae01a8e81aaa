#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/frame_reader.hpp"

namespace camtrig {

/// Writes a clip frame by frame. Every failure is an Error, after which what was written is the
/// caller's to remove. Nothing is overwritten.
class ClipWriter {
 public:
  virtual ~ClipWriter() = default;

  /// Numbers must rise. `pixels` are bytes or words, laid out as the clip says.
  void write(FrameStamp stamp, const std::byte* pixels);
  /// Once, after one frame or more.
  virtual void finish() = 0;

 protected:
  explicit ClipWriter(const ClipInfo& clip);

  /// `pixels` have no padding. In a clip without times, a stamp's counts from 0 at the clip's rate.
  virtual void append(const FrameStamp& stamp, std::span<const std::byte> pixels) = 0;

  /// With the layout that `append` gets.
  const ClipInfo& clip() const { return clip_; }
  const FrameStamp& first() const { return first_.value(); }
  /// Whether `seconds_to` means something.
  bool is_timed() const { return clip_.has_times || clip_.fps; }
  /// From the first frame.
  double seconds_to(const FrameStamp& stamp) const;

 private:
  ClipInfo clip_;
  std::size_t given_stride_;
  std::vector<std::byte> unpadded_;
  std::optional<FrameStamp> first_;
};

constexpr double usual_play_fps = 30;

/// Throws UsageError unless the extension of `output` is of a format that we write. A name without
/// one, or that ends in a slash, is a folder of PNG images.
void expect_writable(const std::filesystem::path& output);

/// A TIFF stack of 4 GB or more goes on in NAME_2.tif and so on. An .mp4 shows `play_fps` frames a
/// second, as does an .mkv of a clip that has no rate. In a .cine, frames from `start` up to the
/// first one written count as missing.
std::unique_ptr<ClipWriter> open_writer(const std::filesystem::path& output, const ClipInfo& clip,
                                        double play_fps = usual_play_fps, FrameNumber start = 0);

}  // namespace camtrig
