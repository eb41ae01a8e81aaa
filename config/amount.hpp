#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace camtrig::config {

/// A stretch of footage, in the unit that the user chose.
struct Amount {
  enum class Unit : std::uint8_t { frames, seconds, bytes };

  double count = 0;
  Unit unit = Unit::frames;

  /// A time rounds up, so that it is covered; a size rounds down, so that it is not exceeded.
  std::int64_t frames(double fps, std::size_t frame_bytes = 1) const;
  std::string text() const;
  bool operator==(const Amount&) const = default;
};

constexpr Amount seconds(double count) { return {count, Amount::Unit::seconds}; }

/// From "100", "0.25s", "20 ms", "4GB", "512MiB" and the like.
std::optional<Amount> parse_amount(std::string_view text);

/// For people: "1.3 GB".
std::string size_text(double bytes);

}  // namespace camtrig::config
