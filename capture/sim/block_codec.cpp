#include "capture/sim/block_codec.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/vectors.hpp"

namespace camtrig::sim {
namespace {

constexpr int side = 8;
using Block = std::array<std::array<float, side>, side>;

struct Dct {
  Block basis{};  ///< One frequency a row; orthonormal.
  Block transposed{};

  Dct() {
    for (int k = 0; k < side; ++k)
      for (int i = 0; i < side; ++i)
        basis[k][i] = transposed[i][k] =
            std::sqrt((k ? 2.0 : 1.0) / side) * std::cos(std::numbers::pi * k * (i + 0.5) / side);
  }
};

Block operator*(const Block& a, const Block& b) {
  Block product{};
  for (int y = 0; y < side; ++y)
    for (int k = 0; k < side; ++k)
      for (int x = 0; x < side; ++x) product[y][x] += a[y][k] * b[k][x];
  return product;
}

/// Replaces `change` with what survives coding. False if nothing does. A `rounding` below a half
/// widens the dead zone around 0.
bool code(Block& change, float step, float rounding) {
  static const Dct dct;
  Block spectrum = dct.basis * change * dct.transposed;
  int any_steps = 0;
  for (auto& row : spectrum) {
    for (float& value : row) {
      const int steps = static_cast<int>(value / step + std::copysign(rounding, value));
      any_steps |= steps;
      value = step * steps;
    }
  }
  if (any_steps) change = dct.transposed * spectrum * dct.basis;
  return any_steps;
}

}  // namespace

void transcode(const Scene& scene, bool key_frame, std::span<const std::uint16_t> source,
               std::span<std::uint16_t> decoded) {
  const float top_level = (1U << scene.bits) - 1;
  const auto step = static_cast<float>(scene.compression->step * top_level);
  const float rounding = key_frame ? 0.5F : 1.0F / 6;
  if (key_frame) std::ranges::fill(decoded, 0);

  const auto transcode_block = [&](int left, int top) {
    const int width = std::min(side, scene.width - left);
    const int height = std::min(side, scene.height - top);
    const auto index = [&](int x, int y) { return (top + y) * scene.width + left + x; };
    Block change;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const int nearest = index(std::min(x, width - 1), std::min(y, height - 1));
        change[y][x] = source[nearest] - decoded[nearest];
      }
    }
    if (!code(change, step, rounding)) return;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        std::uint16_t& level = decoded[index(x, y)];
        level = static_cast<int>(std::clamp(level + change[y][x] + 0.5F, 0.0F, top_level));
      }
    }
  };
  vectorised([&] {
    for (int top = 0; top < scene.height; top += side)
      for (int left = 0; left < scene.width; left += side) transcode_block(left, top);
  });
}

}  // namespace camtrig::sim
