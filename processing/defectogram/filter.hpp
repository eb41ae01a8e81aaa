#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace camtrig::defectogram {

enum class Mode : std::uint8_t { conservative, four_pass };

/// The last pass of either mode keeps chains.
constexpr int passes_of(Mode mode) { return mode == Mode::four_pass ? 4 : 2; }

// Windows lie side by side from the scan's top left corner.
constexpr int short_window = 20;
constexpr int long_window = 200;
constexpr int column_window = 50;

/// How much of a scan a filter takes at once, and what it does with it.
struct Piece {
  int rows = 0;
  int pitch = 0;         ///< Columns: a multiple of `long_window`.
  int sample_bytes = 1;  ///< 1 or 2.
  int full_scale = 255;
  Mode mode = Mode::conservative;

  constexpr int bands() const { return (rows + column_window - 1) / column_window; }
  constexpr std::size_t row_bytes() const { return static_cast<std::size_t>(pitch) * sample_bytes; }
  constexpr std::size_t bytes() const { return row_bytes() * rows; }
  /// Rows of zeros fill the last band, so that every window has its full length.
  constexpr std::size_t padded_bytes() const { return row_bytes() * bands() * column_window; }
  /// The conservative mode calls no sample weak from this level on.
  constexpr int sure_level() const { return (32 * full_scale + 254) / 255; }
};

class Filter {
 public:
  struct Result {
    std::span<const std::byte> samples;  ///< Laid out as the input, until the next call.
    double compute_seconds = 0;
    double with_transfers_seconds = 0;
  };

  virtual ~Filter() = default;

  /// The piece's rows, for the caller to fill.
  virtual std::span<std::byte> input() = 0;
  /// Runs the first `passes` on the first `columns` of the input, whose other columns must be zero.
  virtual Result apply(int columns, int passes) = 0;
};

using FilterMaker = std::unique_ptr<Filter> (*)(const Piece&);

std::unique_ptr<Filter> make_cpu_filter(const Piece& piece);
/// Only in the GPU module.
std::unique_ptr<Filter> make_gpu_filter(const Piece& piece);

}  // namespace camtrig::defectogram
