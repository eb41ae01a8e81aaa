#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace camtrig::fpm {

struct Point {
  double x = 0;
  double y = 0;

  constexpr Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  constexpr Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  constexpr Point operator*(double factor) const { return {x * factor, y * factor}; }
  constexpr bool operator==(const Point&) const = default;
  double length() const { return std::hypot(x, y); }
};

struct Led {
  std::int64_t frame = 0;
  Point mm;
  std::optional<double> exposure;
};

constexpr int max_leds = 10000;

enum class LedOrder : std::uint8_t { raster, snake, spiral };

/// Centred on the origin. A spiral, which must be square, goes right from the middle, then down.
std::vector<Led> led_grid(int columns, int rows, double pitch_mm, LedOrder order);

/// By rising frame number. Throws Error that names the row at fault.
std::vector<Led> read_led_table(const std::filesystem::path& path);

}  // namespace camtrig::fpm
