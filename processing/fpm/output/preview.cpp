#include "processing/fpm/output/preview.hpp"

#include <algorithm>

#include "formats/png_writer.hpp"

namespace camtrig::fpm {
namespace {

constexpr int most_side = 1024;

constexpr int divide_up(int count, int by) { return (count + by - 1) / by; }

float quantile(std::vector<float> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace

Preview::Preview(const Layout& layout)
    : field_(layout.field()),
      upsample_(layout.upsample),
      step_(divide_up(std::max(field_.width, field_.height), most_side)),
      size_{divide_up(field_.width, step_), divide_up(field_.height, step_)} {
  panels_.fill(std::vector<float>(size_.area()));
}

void Preview::add_raw(const Region& tile, std::span<const std::uint16_t> levels) {
  const auto shown = [&](int pixel) { return divide_up(pixel * upsample_, step_); };
  for (int y = shown(tile.y); y < shown(tile.bottom()); ++y) {
    const int row = y * step_ / upsample_ - tile.y;
    for (int x = shown(tile.x); x < shown(tile.right()); ++x)
      panels_[0][y * size_.width + x] = levels[row * tile.width + x * step_ / upsample_ - tile.x];
  }
}

void Preview::add_rows(int top, std::span<const float> amplitude, std::span<const float> phase) {
  const std::int64_t bottom = top + std::ssize(amplitude) / field_.width;
  for (std::int64_t y = divide_up(top, step_); y * step_ < bottom; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const std::int64_t from = (y * step_ - top) * field_.width + x * step_;
      panels_[1][y * size_.width + x] = amplitude[from];
      panels_[2][y * size_.width + x] = phase[from];
    }
  }
}

void Preview::save(const std::filesystem::path& path) const {
  const FrameLayout layout = make_layout(std::ssize(panels_) * size_.width, size_.height, 8);
  std::vector<std::byte> pixels(layout.bytes());
  int left = 0;
  for (const std::vector<float>& panel : panels_) {
    const float black = quantile(panel, 0.005);
    const float white = quantile(panel, 0.995);
    const float gain = white > black ? 255 / (white - black) : 0;
    for (int i = 0; i < size_.area(); ++i)
      pixels[i / size_.width * layout.stride + left + i % size_.width] =
          static_cast<std::byte>(std::lround(std::clamp((panel[i] - black) * gain, 0.0F, 255.0F)));
    left += size_.width;
  }
  write_png(path, layout, pixels.data());
}

}  // namespace camtrig::fpm
