#include "capture/sim/random.hpp"

#include <array>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace camtrig::sim {
namespace {

// Twelve random bits pick one of 4096 equally likely slices of the distribution, with the sign in
// the lowest bit. Most slices are narrow enough to stand for one value. Within the outermost,
// beyond 2.9 deviations, a second draw finds the exact one.
constexpr int slice_bits = 12;
constexpr unsigned slices = 1U << slice_bits;
constexpr unsigned tail_slices = 16;
constexpr std::size_t values_per_draw = 64 / slice_bits;

/// The value a share `within` of the way through a slice.
float normal_value(unsigned slice, double within) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double share_beyond = 2 * ((slice >> 1) + within) / slices;
  const double size = std::numbers::sqrt2 * boost::math::erfc_inv(share_beyond, InDouble{});
  return static_cast<float>(slice & 1 ? size : -size);
}

std::array<float, slices> slice_middles() {
  std::array<float, slices> middles{};
  for (unsigned slice = 0; slice < slices; ++slice) middles[slice] = normal_value(slice, 0.5);
  return middles;
}

}  // namespace

void Random::fill_normal(std::span<float> values) {
  static const auto middles = slice_middles();
  const auto fill_from_one_draw = [this](std::span<float> few) {
    std::uint64_t draw = bits();
    for (float& value : few) {
      const unsigned slice = draw % slices;
      draw /= slices;
      value = slice < tail_slices ? normal_value(slice, uniform()) : middles[slice];
    }
  };
  for (; values.size() > values_per_draw; values = values.subspan(values_per_draw))
    fill_from_one_draw(values.first(values_per_draw));
  fill_from_one_draw(values);
}

}  // namespace camtrig::sim
