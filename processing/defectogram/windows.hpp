#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"

// What counts as weak in a window. The CPU and the GPU both run this.

namespace camtrig::defectogram {

/// Neighbours in a row, aligned so that they move in whole words.
template <class Sample, int Count>
struct [[gnu::may_alias]] alignas(Count % 4 == 0 ? 4 : sizeof(Sample)) Samples
    : std::array<Sample, Count> {};

template <int Count, class Sample>
CAMTRIG_HOST_DEVICE Samples<Sample, Count> load(const Sample* from) {
  return *reinterpret_cast<const Samples<Sample, Count>*>(from);
}

template <class Sample, int Count>
CAMTRIG_HOST_DEVICE void store(const Samples<Sample, Count>& samples, Sample* to) {
  *reinterpret_cast<Samples<Sample, Count>*>(to) = samples;
}

/// `Lanes` windows of `Length` samples: `at(i, lane)`. Those past `filled` are padding, and zero.
template <class Sample, int Length, int Lanes>
struct Windows {
  using Limits = Samples<Sample, Lanes>;

  const Sample* first;
  std::size_t step;
  int filled;

  CAMTRIG_HOST_DEVICE Sample at(int i, int lane) const { return first[i * step + lane]; }

  /// The least level that is not below the mean.
  CAMTRIG_HOST_DEVICE Limits means() const {
    std::array<std::uint32_t, Lanes> sums{};
    for (int i = 0; i < Length; ++i)
      for (int lane = 0; lane < Lanes; ++lane) sums[lane] += at(i, lane);
    Limits limits;
    for (int lane = 0; lane < Lanes; ++lane)
      limits[lane] = filled >= Length ? (sums[lane] + Length - 1) / Length
                                      : (sums[lane] + filled - 1) / std::max(filled, 1);
    return limits;
  }

  /// Three times the lower median, but from 1 to `sure_level`. The median is found bit by bit,
  /// and only as far up as it matters: in four rounds for bytes.
  CAMTRIG_HOST_DEVICE Limits triple_medians(int sure_level) const {
    const int real = std::clamp(filled, 1, +Length);
    const auto rank = static_cast<Sample>((real - 1) / 2 + Length - real);
    int top_bit = 1;
    while (3 * (2 * top_bit - 1) < sure_level) top_bit *= 2;

    Limits medians{};
    for (int bit = top_bit; bit > 0; bit /= 2) {
      Limits tried;
      Limits below{};
      for (int lane = 0; lane < Lanes; ++lane) tried[lane] = medians[lane] + bit;
      for (int i = 0; i < Length; ++i)
        for (int lane = 0; lane < Lanes; ++lane) below[lane] += at(i, lane) < tried[lane];
      for (int lane = 0; lane < Lanes; ++lane)
        medians[lane] = below[lane] <= rank ? tried[lane] : medians[lane];
    }
    for (Sample& level : medians) level = std::clamp(3 * level, 1, sure_level);
    return medians;
  }
};

}  // namespace camtrig::defectogram
