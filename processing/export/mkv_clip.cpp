#include <fcntl.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/samples.hpp"
#include "formats/video_probe.hpp"
#include "processing/export/encoder.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

std::vector<std::string> codec_options(const FrameLayout& layout, double fps) {
  // Version 3 has checksums and threads, but cannot cut a very small frame into its slices.
  const bool is_tiny = std::min(layout.width, layout.height) < 16;
  return {"-c:v",         "ffv1",
          "-level",       is_tiny ? "1" : "3",
          "-g",           "1",
          "-f",           "matroska",
          "-write_crc32", "0",
          "-metadata",    fmt::format("encoding_tool={}{}", our_matroska_mark, fps)};
}

/// Finds `mark` in the file's header, and overwrites what lies `offset` bytes from its start.
bool amend(const File& file, std::string_view mark, std::size_t offset, std::string_view value) {
  const std::size_t at = read_text(file, 0, 1024).find(mark);
  if (at != std::string::npos) write_text(file, at + offset, value);
  return at != std::string::npos;
}

/// Makes each of the file's `ticks` last `nanoseconds` instead of 1 ms.
void shorten_ticks(const File& file, std::int64_t ticks, std::int64_t nanoseconds) {
  // Each is an identifier, a size, and a million in three bytes.
  constexpr std::string_view timestamp_scale = "\x2a\xd7\xb1\x83\x0f\x42\x40";
  constexpr std::string_view default_duration = "\x23\xe3\x83\x83\x0f\x42\x40";
  // A size follows, which differs between versions of ffmpeg, and then the text.
  constexpr std::string_view duration_tag = "DURATION\x44\x87";
  const std::string tick{static_cast<char>(nanoseconds >> 16), static_cast<char>(nanoseconds >> 8),
                         static_cast<char>(nanoseconds)};
  if (!amend(file, timestamp_scale, 4, tick))
    throw Error(
        "cannot set the times of {}: its header is not as ffmpeg 5 to 9 write it. Use .cine",
        file.path().native());
  amend(file, default_duration, 4, tick);  // ffmpeg 5 leaves it out.
  const std::int64_t seconds = ticks * nanoseconds / std::nano::den;
  amend(file, duration_tag, duration_tag.size() + 1,
        fmt::format("{:02}:{:02}:{:02}.{:09}", seconds / 3600 % 100, seconds / 60 % 60,
                    seconds % 60, ticks * nanoseconds % std::nano::den));
}

/// ffmpeg's ticks would merge the frames of a fast clip. So that is written at one frame a tick,
/// and the tick is shortened afterwards.
class MkvClip final : public ClipWriter {
 public:
  explicit MkvClip(const WriterPlan& plan)
      : ClipWriter(plan.clip),
        path_(plan.path),
        fps_(clip().fps.value_or(plan.play_fps)),
        encoder_(path_, clip().layout, std::min(fps_, matroska_ticks_a_second),
                 codec_options(clip().layout, fps_)) {}

  void finish() override {
    encoder_.finish();
    if (fps_ > matroska_ticks_a_second)
      shorten_ticks(File(path_, O_RDWR), last_tick_ + 1, std::llround(1e9 / fps_));
  }

 private:
  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    const int bits = ffmpeg_grey_depth(clip().layout.bits);
    if (bits > 8 && exceeds_depth(pixels.data(), pixel_count(clip().layout), bits))
      throw Error("frame {} exceeds the clip's {} bits, which .mkv cannot hold: use .tif or .h5",
                  stamp.number, bits);
    encoder_.write(last_tick_ = stamp.number - first().number, pixels);
  }

  std::filesystem::path path_;
  double fps_;
  Encoder encoder_;
  std::int64_t last_tick_ = 0;
};

}  // namespace

std::unique_ptr<ClipWriter> create_mkv(const WriterPlan& plan) {
  return std::make_unique<MkvClip>(plan);
}

}  // namespace camtrig
