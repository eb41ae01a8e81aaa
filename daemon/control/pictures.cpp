#include "daemon/control/pictures.hpp"

#include <cstring>
#include <limits>

#include "capture/sidecar.hpp"
#include "formats/samples.hpp"
#include "trigger/cpu/measurer.hpp"

namespace camtrig::control {

std::shared_ptr<const FrameCopy> copy_newest_frame(const Camera& camera) {
  Pipeline* pipeline = camera.pipeline();
  if (pipeline == nullptr) return nullptr;
  const FrameLayout& layout = pipeline->facts().source.layout;
  const auto copy = std::make_shared<FrameCopy>(
      FrameCopy{camera.name(), {}, layout, std::vector<std::byte>(Arena::slot_bytes(layout))});
  const bool found =
      pipeline->look_at(std::numeric_limits<FrameNumber>::max(), [&](const FrameView& view) {
        copy->stamp = view.stamp;
        std::memcpy(copy->pixels.data(), view.pixels, layout.bytes());
      });
  return found ? copy : nullptr;
}

v1::Picture picture_message(const FrameCopy& frame, std::uint32_t max_side) {
  const FrameLayout& layout = frame.layout;
  const int step =
      max_side == 0 ? 1
                    : static_cast<int>((std::max(layout.width, layout.height) - 1U) / max_side + 1);
  v1::Picture picture;
  picture.set_camera(frame.camera);
  picture.set_frame(frame.stamp.number);
  picture.set_time(utc_text(frame.stamp.time));
  picture.set_width((layout.width + step - 1) / step);
  picture.set_height((layout.height + step - 1) / step);
  picture.set_bits(layout.bits);
  picture.set_step(step);

  const std::size_t pixel_bytes = layout.bits > 8 ? 2 : 1;
  const bool is_packed = layout.packing != Packing::byte && layout.packing != Packing::word;
  std::vector<std::byte> unpacked(pixel_bytes * layout.width);
  picture.mutable_pixels()->resize(pixel_bytes * picture.width() * picture.height());
  auto* out = reinterpret_cast<std::byte*>(picture.mutable_pixels()->data());
  for (int y = 0; y < layout.height; y += step) {
    const std::byte* row = &frame.pixels[y * layout.stride];
    if (is_packed) {
      unpack_row(row, layout.packing, layout.width, unpacked.data());
      row = unpacked.data();
    }
    if (step == 1) out = std::copy_n(row, unpacked.size(), out);
    for (int x = 0; step > 1 && x < layout.width; x += step) {
      *out++ = row[x * pixel_bytes];
      if (pixel_bytes == 2) *out++ = row[x * pixel_bytes + 1];
    }
  }
  return picture;
}

v1::Histogram histogram_message(const FrameCopy& frame) {
  const Measure measure{.region = frame.layout.whole(), .bins = 256};
  const Plan plan = make_plan(frame.layout, {&measure, 1});
  v1::Histogram histogram;
  histogram.set_camera(frame.camera);
  histogram.set_frame(frame.stamp.number);
  histogram.mutable_counts()->Resize(plan.size, 0);
  Measurer(plan).measure(frame.pixels.data(), 0, frame.layout.height,
                         histogram.mutable_counts()->mutable_data());
  return histogram;
}

}  // namespace camtrig::control
