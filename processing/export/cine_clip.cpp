#include <algorithm>

#include "formats/cine_writer.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

/// The tables come before the frames, and a video's container only estimates their number.
std::int64_t room_for(const ClipInfo& clip) {
  return clip.frames ? std::min<std::int64_t>(*clip.frames * 3 / 2 + 1000, 100'000'000) : 1'000'000;
}

class CineClip final : public ClipWriter {
 public:
  explicit CineClip(const WriterPlan& plan)
      : ClipWriter(plan.clip), path_(plan.path), start_(plan.start) {}

  void finish() override {
    file_.value().append({}, buffers_);
    file_->finish({start_, start_});
  }

 private:
  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    if (!file_)
      file_.emplace(path_, clip().layout, clip().fps.value_or(0), stamp, room_for(clip()));
    file_->add({stamp, pixels.data()}, buffers_);
  }

  std::filesystem::path path_;
  FrameNumber start_;
  WriteBuffers buffers_;
  std::optional<CineWriter> file_;
};

}  // namespace

std::unique_ptr<ClipWriter> create_cine(const WriterPlan& plan) {
  return std::make_unique<CineClip>(plan);
}

}  // namespace camtrig
