#include <fstream>
#include <nlohmann/json.hpp>

#include "processing/fpm/input/stack.hpp"

namespace camtrig::fpm {
namespace {

/// What only its sidecar tells of one of our recordings, whose reader counts from the first frame
/// that is there.
struct RecordedSpan {
  std::int64_t frames = 0;
  std::int64_t lost_at_start = 0;
};

std::optional<RecordedSpan> recorded_span(std::filesystem::path clip, const ClipInfo& info) {
  if (clip.extension() != ".cine") return std::nullopt;
  std::ifstream file(clip.replace_extension(".json"));
  try {
    const auto sidecar = nlohmann::json::parse(file);
    const std::int64_t first = sidecar.at("first");
    RecordedSpan span{sidecar.at("last").get<std::int64_t>() - first + 1};
    std::int64_t lost = 0;
    for (const auto& gap : sidecar.at("missing")) {
      const std::int64_t count = gap.at(1).get<std::int64_t>() - gap.at(0).get<std::int64_t>() + 1;
      if (gap.at(0) == first) span.lost_at_start = count;
      lost += count;
    }
    return span.frames - lost == info.frames ? std::optional(span) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // A camera's own file. Frames lost at its ends show as a wrong count.
  }
}

class ClipStack : public Stack {
 public:
  ClipStack(std::unique_ptr<FrameReader> reader, const std::filesystem::path& path)
      : reader_(std::move(reader)) {
    const ClipInfo& clip = reader_->info();
    info_ = {.size = {clip.layout.width, clip.layout.height},
             .full_scale = static_cast<int>(clip.layout.full_scale()),
             .is_mosaic = clip.layout.mosaic != Mosaic::none};
    if (clip.format.starts_with("TIFF")) info_.span = clip.frames;
    if (const auto recorded = recorded_span(path, clip)) {
      info_.span = recorded->frames;
      lost_at_start_ = recorded->lost_at_start;
    }
  }

  const StackInfo& info() const override { return info_; }

  bool read(StackFrame& frame) override {
    const bool is_bytes = reader_->info().layout.packing == Packing::byte;
    frame.levels.resize(info_.size.area());
    bytes_.resize(is_bytes ? frame.levels.size() : 0);
    const auto stamp = reader_->read(is_bytes ? std::as_writable_bytes(std::span(bytes_))
                                              : std::as_writable_bytes(std::span(frame.levels)));
    if (!stamp) return false;
    std::ranges::copy(bytes_, frame.levels.begin());
    frame.number = stamp->number + lost_at_start_;
    frame.exposure_us = std::chrono::duration<double, std::micro>(stamp->exposure).count();
    return true;
  }

 private:
  std::unique_ptr<FrameReader> reader_;
  StackInfo info_;
  std::int64_t lost_at_start_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

std::unique_ptr<Stack> clip_stack(std::unique_ptr<FrameReader> reader,
                                  const std::filesystem::path& path) {
  return std::make_unique<ClipStack>(std::move(reader), path);
}

}  // namespace camtrig::fpm
