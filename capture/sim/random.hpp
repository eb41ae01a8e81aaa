#pragma once

#include <cstdint>
#include <span>

namespace camtrig::sim {

/// Each use has its own sequence, so adding a disturbance to a scene changes nothing else in it.
enum class Use : std::uint8_t {
  backdrop,
  grain,
  light,
  shake,
  happening,
  noise,
  defects,
  blinking
};

/// SplitMix64, a counter-based generator: it can start at any position of its sequence.
class Random {
 public:
  Random(std::uint64_t seed, Use use, std::uint64_t position = 0)
      : counter_(mix(mix(seed) + static_cast<std::uint64_t>(use)) + position * increment) {}

  std::uint64_t bits() { return mix(counter_ += increment); }

  /// Above `low` and below `high`.
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52;
  }

  /// 1 or -1.
  double sign() { return bits() & 1 ? 1 : -1; }

  /// Standard normal values, with true tails out to 9. Takes at most two positions for each.
  void fill_normal(std::span<float> values);

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  std::uint64_t counter_;
};

}  // namespace camtrig::sim
