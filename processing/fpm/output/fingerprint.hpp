#pragma once

#include <xxhash.h>

#include <cstdint>
#include <span>

namespace camtrig::fpm {

/// Of `bytes` and of whatever `before` is the fingerprint of.
inline std::uint64_t fingerprint(std::span<const std::byte> bytes, std::uint64_t before = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

}  // namespace camtrig::fpm
