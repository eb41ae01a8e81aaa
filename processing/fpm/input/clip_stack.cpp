#include <algorithm>

#include "processing/fpm/input/stack.hpp"

namespace camtrig::fpm {
namespace {

class ClipStack : public Stack {
 public:
  explicit ClipStack(std::unique_ptr<FrameReader> reader) : reader_(std::move(reader)) {
    const ClipInfo& clip = reader_->info();
    info_ = {.size = {clip.layout.width, clip.layout.height},
             .full_scale = static_cast<int>(clip.layout.full_scale()),
             .is_mosaic = clip.layout.mosaic != Mosaic::none};
    if (clip.format.starts_with("TIFF") || clip.format == "cine")
      info_.span = clip.frames.value() + clip.missing;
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
    frame.number = stamp->number;
    frame.exposure_us = std::chrono::duration<double, std::micro>(stamp->exposure).count();
    return true;
  }

 private:
  std::unique_ptr<FrameReader> reader_;
  StackInfo info_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

std::unique_ptr<Stack> clip_stack(std::unique_ptr<FrameReader> reader) {
  return std::make_unique<ClipStack>(std::move(reader));
}

}  // namespace camtrig::fpm
