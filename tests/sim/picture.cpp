#include "picture.hpp"

#include "core/pixel_loader.hpp"

namespace camtrig::test {

double Picture::mean(const Region& region) const {
  double sum = 0;
  for (int y = region.y; y < region.bottom(); ++y)
    for (int x = region.x; x < region.right(); ++x) sum += at(x, y);
  return sum / region.area();
}

Picture picture(Simulator& simulator, FrameNumber frame) {
  const FrameLayout& layout = simulator.info().layout;
  std::vector<std::byte> bytes(layout.bytes());
  simulator.render(frame, bytes);
  Picture result{layout.width, layout.height};
  with_packing(layout.packing, [&](auto packing) {
    for (int i = 0; i < layout.width * layout.height; ++i)
      result.values.push_back(1.0 * load_pixel<packing()>(bytes, i) / layout.full_scale());
  });
  return result;
}

Picture picture(const Scene& scene, FrameNumber frame) {
  Simulator simulator(scene);
  return picture(simulator, frame);
}

Scene clean_scene(int width, int height) {
  return {.width = width, .height = height, .bits = 16, .noise = {.read = 0, .shot = 0}};
}

Region changed_region(const Picture& a, const Picture& b) {
  Region changed;
  for (int y = 0; y < a.height; ++y)
    for (int x = 0; x < a.width; ++x)
      if (a.at(x, y) != b.at(x, y)) changed = hull(changed, {x, y, 1, 1});
  return changed;
}

}  // namespace camtrig::test
