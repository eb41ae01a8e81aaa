#pragma once

#include <array>
#include <cstdint>

#include "trigger/score/finding.hpp"

// A kernel writes findings straight to host memory, where the host polls them. Each word shows by
// itself that it has arrived, so the kernel needs neither a fence nor a flag, which would cost a
// round trip over the link.

namespace camtrig::gpu {

using FindingWords = std::array<std::uint64_t, sizeof(Finding) / sizeof(std::uint64_t)>;

/// No word of a real finding is all ones: counts and bounds stay far below that.
constexpr std::uint64_t not_arrived = ~std::uint64_t{0};

/// Moves a finding out of its mailbox if all of it has arrived.
inline bool take_finding(FindingWords& mailbox, Finding& finding) {
  FindingWords words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = __atomic_load_n(&mailbox[i], __ATOMIC_ACQUIRE);
    if (words[i] == not_arrived) return false;
  }
  finding = __builtin_bit_cast(Finding, words);
  mailbox.fill(not_arrived);
  return true;
}

}  // namespace camtrig::gpu
