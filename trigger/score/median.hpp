#pragma once

#include <array>
#include <cstdint>

#include "trigger/score/team.hpp"

namespace camtrig {

constexpr int max_samples = 512;

struct Median {
  float value = 0;
  int count = 0;  ///< How many values it is the median of.
};

/// The lower median, to 13 significant bits, of those of `value(0)` to `value(samples - 1)` that
/// are not negative. Found by bisection, which is all vector work and keeps a warp in registers.
template <class Team, int MaxSamples = max_samples, class Value>
CAMTRIG_HOST_DEVICE Median median(int samples, Value value) {
  constexpr int dropped_bits = 10;
  constexpr std::uint32_t absent = 1U << (31 - dropped_bits);  // A set sign bit, shifted.
  constexpr int capacity = MaxSamples / Team::lanes;
  // A warp's loops need a constant length to stay in registers.
  const int turns = Team::lanes == 1 ? samples : capacity;

  std::array<std::uint32_t, capacity> keys;
  for (int turn = 0; turn < turns; ++turn) {
    const int i = turn * Team::lanes + Team::lane();
    keys[turn] = i < samples ? bits_of(value(i)) >> dropped_bits : absent;
  }
  const auto fold = [&](std::uint32_t mine, auto combine, auto term) {
    for (int turn = 0; turn < turns; ++turn) mine = combine(mine, term(keys[turn]));
    return Team::combine(mine, combine);
  };
  const auto count_up_to = [&](std::uint32_t bound) {
    return fold(0, Add{}, [bound](std::uint32_t key) { return key <= bound ? 1U : 0U; });
  };

  const std::uint32_t count = count_up_to(absent - 1);
  if (count == 0) return {};
  std::uint32_t low = fold(absent, Least{}, [](std::uint32_t key) { return key; });
  std::uint32_t high =
      fold(0, Greatest{}, [](std::uint32_t key) { return key < absent ? key : 0; });
  while (low < high) {
    const std::uint32_t middle = (low + high) / 2;
    if (2 * count_up_to(middle) >= count) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {float_of(low << dropped_bits), static_cast<int>(count)};
}

}  // namespace camtrig
