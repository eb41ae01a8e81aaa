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

/// ffmpeg counts a Matroska file's time in ticks of 1 ms, which would merge faster frames. So a
/// faster clip is written at one frame a tick, and the tick is shortened afterwards.
constexpr double ticks_a_second = 1000;

std::vector<std::string> codec_options(const FrameLayout& layout, double fps) {
  // Version 3 has checksums and threads, but cannot cut a very small frame into its slices.
  const bool is_tiny = std::min(layout.width, layout.height) < 16;
  return {"-c:v",         "ffv1", "-level",    is_tiny ? "1" : "3",
          "-g",           "1",    "-f",        "matroska",
          "-write_crc32", "0",    "-metadata", fmt::format("{}={}", exact_rate_tag, fps)};
}

/// Overwrites the value of the element that `mark` names, which has one byte for its size.
void amend(const File& file, std::string_view mark, std::string_view value) {
  const std::size_t at = read_text(file, 0, 8192).find(mark);
  if (at == std::string::npos)
    throw Error(
        "cannot set the times of {}: its header is not as ffmpeg used to write it. Use .cine",
        file.path().native());
  write_text(file, at + mark.size() + 1, value);
}

class MkvClip final : public ClipWriter {
 public:
  explicit MkvClip(const WriterPlan& plan)
      : ClipWriter(plan.clip),
        path_(plan.path),
        fps_(clip().fps.value_or(plan.play_fps)),
        encoder_(path_, clip().layout, std::min(fps_, ticks_a_second),
                 codec_options(clip().layout, fps_)) {}

  void finish() override {
    encoder_.finish();
    if (fps_ <= ticks_a_second) return;
    const File file(path_, O_RDWR);
    // TimestampScale: the tick in nanoseconds, in three bytes with the highest first.
    const std::int64_t tick = std::llround(1e9 / fps_);
    amend(file, "\x2a\xd7\xb1",
          std::string{static_cast<char>(tick >> 16), static_cast<char>(tick >> 8),
                      static_cast<char>(tick)});
    const std::int64_t length = (last_tick_ + 1) * tick;
    const std::int64_t seconds = length / std::nano::den;
    amend(file, "DURATION\x44\x87",
          fmt::format("{:02}:{:02}:{:02}.{:09}", seconds / 3600 % 100, seconds / 60 % 60,
                      seconds % 60, length % std::nano::den));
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
