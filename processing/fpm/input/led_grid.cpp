#include <utility>

#include "core/error.hpp"
#include "processing/fpm/input/leds.hpp"

namespace camtrig::fpm {

std::vector<Led> led_grid(int columns, int rows, double pitch_mm, LedOrder order) {
  if (columns * rows > max_leds)
    throw UsageError("a grid of {}x{} has more than {} LEDs: led_count is the number in one row",
                     columns, rows, max_leds);
  std::vector<Led> leds;
  const auto add = [&](int column, int row) {
    if (std::ssize(leds) == columns * rows) return;
    const Point from_middle{column - (columns - 1) / 2.0, row - (rows - 1) / 2.0};
    leds.push_back({std::ssize(leds), from_middle * pitch_mm});
  };
  if (order != LedOrder::spiral) {
    for (int row = 0; row < rows; ++row)
      for (int i = 0; i < columns; ++i)
        add(order == LedOrder::snake && row % 2 == 1 ? columns - 1 - i : i, row);
    return leds;
  }
  int column = (columns - 1) / 2;
  int row = column;
  std::pair heading{1, 0};
  for (int leg = 0; leg < 2 * columns; ++leg) {
    for (int i = 0; i <= leg / 2; ++i, column += heading.first, row += heading.second)
      add(column, row);
    heading = {-heading.second, heading.first};
  }
  return leds;
}

}  // namespace camtrig::fpm
