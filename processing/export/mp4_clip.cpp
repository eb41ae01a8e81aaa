#include <algorithm>

#include "core/pixel_loader.hpp"
#include "processing/export/encoder.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

/// H.264 as every player and browser takes it: 8 bits, 4:2:0 and so an even size, the index first.
std::vector<std::string> codec_options() {
  return {"-vf",       "format=gray,pad=ceil(iw/2)*2:ceil(ih/2)*2",
          "-c:v",      "libx264",
          "-preset",   "veryfast",
          "-crf",      "18",
          "-pix_fmt",  "yuv420p",
          "-movflags", "+faststart",
          "-f",        "mp4"};
}

class Mp4Clip final : public ClipWriter {
 public:
  explicit Mp4Clip(const WriterPlan& plan)
      : ClipWriter(plan.clip),
        shown_(make_layout(clip().layout.width, clip().layout.height, 8)),
        encoder_(plan.path, shown_, plan.play_fps, codec_options()) {}

  void finish() override { encoder_.finish(); }

 private:
  void append(const FrameStamp& /*stamp*/, std::span<const std::byte> pixels) override {
    const int spare_bits = clip().layout.bits - 8;
    if (spare_bits == 0) return encoder_.write(frames_++, pixels);
    bytes_.resize(shown_.bytes());
    for (int i = 0; i < std::ssize(bytes_); ++i)
      bytes_[i] = static_cast<std::byte>(
          std::min(load_pixel<Packing::word>(pixels, i) >> spare_bits, shown_.full_scale()));
    encoder_.write(frames_++, bytes_);
  }

  FrameLayout shown_;
  Encoder encoder_;
  std::vector<std::byte> bytes_;
  std::int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<ClipWriter> create_mp4(const WriterPlan& plan) {
  return std::make_unique<Mp4Clip>(plan);
}

}  // namespace camtrig
