#include "processing/defectogram/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/png_writer.hpp"

namespace camtrig::defectogram {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr int most_columns = 16384;
constexpr int gap_rows = 4;

Colour colour(double red, double green, double blue) {
  const auto level = [](double share) { return static_cast<std::uint8_t>(255 * share); };
  return {level(red), level(green), level(blue)};
}

/// From 0 to 1. The root lifts faint echoes into view.
std::vector<double> brightness(const Scan& scan, int y, int group, int full_scale) {
  const std::vector<std::uint16_t> levels = scan.levels(y);
  std::vector<double> peaks((levels.size() + group - 1) / group);
  std::span rest(levels);
  for (double& peak : peaks) {
    const auto some = rest.first(std::min<std::size_t>(group, rest.size()));
    peak = std::sqrt(std::min(1.0 * std::ranges::max(some) / full_scale, 1.0));
    rest = rest.subspan(some.size());
  }
  return peaks;
}

}  // namespace

void write_picture(const Scan& before, const Scan& after, int full_scale,
                   const std::filesystem::path& path) {
  const auto [rows, columns, sample_bytes] = before.shape();
  const int group = (columns + most_columns - 1) / most_columns;
  std::vector<Colour> pixels((columns + group - 1) / group);
  const auto draw = [&, lower = rows + gap_rows](int y) {
    if (y < lower - gap_rows) {
      std::ranges::transform(brightness(before, y, group, full_scale), pixels.begin(),
                             [](double grey) { return colour(grey, grey, grey); });
    } else if (y < lower) {
      std::ranges::fill(pixels, colour(1, 1, 1));
    } else {
      std::ranges::transform(brightness(before, y - lower, group, full_scale),
                             brightness(after, y - lower, group, full_scale), pixels.begin(),
                             [](double was, double kept) {
                               return kept > 0 ? colour(0.6 + 0.4 * kept, kept, 0)
                                               : colour(0, 0.2 * was, 0.7 * was);
                             });
    }
    return std::as_bytes(std::span(pixels)).data();
  };
  write_png_rows(path, static_cast<int>(pixels.size()), 2 * rows + gap_rows, 8, 3, draw);
}

}  // namespace camtrig::defectogram
