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

/// False only if none of a draw's slices is in a tail. It tests them all at once, by the borrow.
constexpr bool may_have_tail(std::uint64_t draw) {
  constexpr std::uint64_t ones = 0x001'001'001'001'001;
  return ((draw - ones * tail_slices) & ~draw & ones << (slice_bits - 1)) != 0;
}

}  // namespace

void Random::fill_normal(std::span<float> values) {
  static const auto middles = slice_middles();
  const auto fill_from_one_draw = [this](std::span<float> few) {
    const std::uint64_t draw = bits();
    const auto slice = [draw](std::size_t i) { return (draw >> i * slice_bits) % slices; };
    for (std::size_t i = 0; i < few.size(); ++i) few[i] = middles[slice(i)];
    if (!may_have_tail(draw)) return;
    for (std::size_t i = 0; i < few.size(); ++i)
      if (slice(i) < tail_slices) few[i] = normal_value(slice(i), uniform());
  };
  for (; values.size() > values_per_draw; values = values.subspan(values_per_draw))
    fill_from_one_draw(values.first(values_per_draw));
  fill_from_one_draw(values);
}

}  // namespace camtrig::sim
