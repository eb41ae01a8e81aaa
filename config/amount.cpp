#include "config/amount.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

namespace camtrig::config {
namespace {

using enum Amount::Unit;

struct Suffix {
  std::string_view text;
  Amount::Unit unit;
  double factor;
};

constexpr auto suffixes = std::to_array<Suffix>({
    {"", frames, 1},
    {"frame", frames, 1},
    {"frames", frames, 1},
    {"us", Amount::Unit::seconds, 1e-6},
    {"µs", Amount::Unit::seconds, 1e-6},
    {"μs", Amount::Unit::seconds, 1e-6},  // The Greek letter, which looks the same.
    {"ms", Amount::Unit::seconds, 1e-3},
    {"s", Amount::Unit::seconds, 1},
    {"sec", Amount::Unit::seconds, 1},
    {"seconds", Amount::Unit::seconds, 1},
    {"min", Amount::Unit::seconds, 60},
    {"h", Amount::Unit::seconds, 3600},
    {"B", bytes, 1},
    {"kB", bytes, 1e3},
    {"MB", bytes, 1e6},
    {"GB", bytes, 1e9},
    {"TB", bytes, 1e12},
    {"KiB", bytes, 0x1p10},
    {"MiB", bytes, 0x1p20},
    {"GiB", bytes, 0x1p30},
    {"TiB", bytes, 0x1p40},
});

// Far beyond any real use, and small enough that sums and products stay exact.
constexpr double most_frames = 1e15;

/// `form` takes the number in the largest unit that it reaches, and that unit.
std::string scaled(double size, fmt::format_string<double, std::string_view> form) {
  for (const auto& [unit, factor] : {std::pair{"TB", 1e12}, {"GB", 1e9}, {"MB", 1e6}})
    if (size >= factor) return fmt::format(form, size / factor, std::string_view(unit));
  return fmt::format(form, size / 1e3, std::string_view("kB"));
}

}  // namespace

std::int64_t Amount::frames(double fps, std::size_t frame_bytes) const {
  double exact = count;
  // Without the allowance, 0.07 s at 100 fps would round up to 8 frames.
  if (unit == Unit::seconds) exact = std::ceil(count * fps * (1 - 1e-12));
  if (unit == Unit::bytes) exact = count / static_cast<double>(frame_bytes);
  return static_cast<std::int64_t>(std::min(exact, most_frames));
}

std::string Amount::text() const {
  if (unit == Unit::seconds) return fmt::format("{:.12g}s", count);
  if (unit == Unit::bytes) return scaled(count, "{:.12g}{}");
  return fmt::format("{:.0f}", count);
}

std::optional<Amount> parse_amount(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number) || number < 0) return std::nullopt;
  const std::string written = boost::trim_copy(std::string(rest, text.data() + text.size()));
  for (const Suffix& suffix : suffixes) {
    if (!boost::iequals(written, suffix.text)) continue;
    // "2.0" may mean seconds, and "2.000" two thousand.
    if (suffix.unit == frames &&
        (number != std::floor(number) || text.find('.') != std::string_view::npos))
      break;
    return Amount{number * suffix.factor, suffix.unit};
  }
  return std::nullopt;
}

std::string size_text(double bytes) { return scaled(bytes, "{:.1f} {}"); }

}  // namespace camtrig::config
