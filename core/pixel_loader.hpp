#pragma once

#include <cstdint>
#include <type_traits>

#include "core/frame_layout.hpp"
#include "core/host_device.hpp"

namespace camtrig {

/// Pixel `x` of a row, as stored. `row[i]` gives its byte i: a pointer, or registers on the GPU.
template <Packing P, class Bytes>
CAMTRIG_HOST_DEVICE std::uint32_t load_pixel(const Bytes& row, int x) {
  const auto at = [&](int i) { return static_cast<std::uint32_t>(row[i]); };
  if constexpr (P == Packing::byte) {
    return at(x);
  } else if constexpr (P == Packing::word) {
    return at(2 * x) | at(2 * x + 1) << 8;
  } else if constexpr (P == Packing::lsb10 || P == Packing::lsb12) {
    constexpr int bits = P == Packing::lsb10 ? 10 : 12;
    const int first = x * bits;
    return (at(first / 8) | at(first / 8 + 1) << 8) >> first % 8 & ((1U << bits) - 1);
  } else {
    constexpr int low_bits = P == Packing::gige10 ? 2 : 4;
    const int pair = x / 2 * 3;
    const int second = x % 2;
    return at(pair + 2 * second) << low_bits |
           (at(pair + 1) >> 4 * second & ((1U << low_bits) - 1));
  }
}

/// Calls `body` with `packing` as a compile-time constant.
template <class Body>
CAMTRIG_HOST_DEVICE decltype(auto) with_packing(Packing packing, Body&& body) {
  using enum Packing;
  switch (packing) {
    case byte: return body(std::integral_constant<Packing, byte>{});
    case word: return body(std::integral_constant<Packing, word>{});
    case lsb10: return body(std::integral_constant<Packing, lsb10>{});
    case lsb12: return body(std::integral_constant<Packing, lsb12>{});
    case gige10: return body(std::integral_constant<Packing, gige10>{});
    default: return body(std::integral_constant<Packing, gige12>{});
  }
}

}  // namespace camtrig
