#include "daemon/control/pictures.hpp"

#include <algorithm>
#include <cstring>

#include "capture/sidecar.hpp"
#include "formats/samples.hpp"
#include "trigger/cpu/measurer.hpp"

namespace camtrig::control {
namespace {

Region region_of(const v1::Snapshot& part, const FrameLayout& layout) {
  const auto& numbers = part.region();
  if (numbers.empty()) return layout.whole();
  const auto is_sane = [](int number) { return number >= 0 && number <= max_frame_side; };
  const Region region = numbers.size() == 4 && std::ranges::all_of(numbers, is_sane)
                            ? Region{numbers[0], numbers[1], numbers[2], numbers[3]}
                            : Region{};
  if (region.empty() || intersection(region, layout.whole()) != region)
    throw UsageError("a region is x, y, width and height, and lies inside the {}x{} frame",
                     layout.width, layout.height);
  return region;
}

}  // namespace

std::shared_ptr<const FrameCopy> copy_frame(Session& session, FrameNumber latest) {
  Pipeline& pipeline = session.pipeline();
  const FrameLayout& layout = pipeline.facts().source.layout;
  const auto copy = std::make_shared<FrameCopy>(
      FrameCopy{session.camera(), {}, layout, std::vector<std::byte>(Arena::slot_bytes(layout))});
  const bool found = pipeline.look_at(latest, [&](const FrameView& view) {
    copy->stamp = view.stamp;
    std::memcpy(copy->pixels.data(), view.pixels, layout.bytes());
  });
  return found ? copy : nullptr;
}

std::shared_ptr<const FrameCopy> require_newest_frame(Session& session) {
  std::shared_ptr<const FrameCopy> frame = copy_frame(session);
  if (!frame) throw Unavailable("camera {} has sent no frame yet", session.camera());
  return frame;
}

v1::Picture picture_message(const FrameCopy& frame, const v1::Snapshot& part) {
  const FrameLayout& layout = frame.layout;
  const Region region = region_of(part, layout);
  const std::uint32_t max_side = part.max_side();
  const int step =
      max_side == 0 ? 1
                    : static_cast<int>((std::max(region.width, region.height) - 1U) / max_side + 1);
  v1::Picture picture;
  picture.set_camera(frame.camera);
  picture.set_frame(frame.stamp.number);
  picture.set_time(utc_text(frame.stamp.time));
  picture.set_width((region.width + step - 1) / step);
  picture.set_height((region.height + step - 1) / step);
  picture.set_bits(layout.bits);
  picture.set_step(step);
  picture.set_x(region.x);
  picture.set_y(region.y);
  picture.set_frame_width(layout.width);
  picture.set_frame_height(layout.height);

  const std::size_t pixel_bytes = layout.bits > 8 ? 2 : 1;
  const bool is_packed = layout.packing != Packing::byte && layout.packing != Packing::word;
  std::vector<std::byte> unpacked(pixel_bytes * layout.width);
  picture.mutable_pixels()->resize(pixel_bytes * picture.width() * picture.height());
  auto* out = reinterpret_cast<std::byte*>(picture.mutable_pixels()->data());
  for (int y = region.y; y < region.bottom(); y += step) {
    const std::byte* row = &frame.pixels[y * layout.stride];
    if (is_packed) {
      unpack_row(row, layout.packing, layout.width, unpacked.data());
      row = unpacked.data();
    }
    row += pixel_bytes * region.x;
    if (step == 1) out = std::copy_n(row, pixel_bytes * region.width, out);
    for (int x = 0; step > 1 && x < region.width; x += step) {
      *out++ = row[x * pixel_bytes];
      if (pixel_bytes == 2) *out++ = row[x * pixel_bytes + 1];
    }
  }
  return picture;
}

v1::Histogram histogram_message(const FrameCopy& frame, Measure measure, const Mask& mask) {
  if (!mask.empty()) measure.mask = mask.data();
  const Plan plan = make_plan(frame.layout, {&measure, 1});
  v1::Histogram histogram;
  histogram.set_camera(frame.camera);
  histogram.set_frame(frame.stamp.number);
  histogram.mutable_counts()->Resize(plan.size, 0);
  Measurer(plan).measure(frame.pixels.data(), histogram.mutable_counts()->mutable_data());
  return histogram;
}

}  // namespace camtrig::control
