#include "processing/defectogram/sweep.hpp"

#include <algorithm>

namespace camtrig::defectogram {
namespace {

/// A chain reaches four columns into the next piece, and those need their whole long window.
constexpr int overlap = long_window;

template <class Sample>
void count(std::span<const std::byte> before, std::span<const std::byte> after, Tally& tally) {
  const auto* samples = reinterpret_cast<const Sample*>(before.data());
  const auto* kept = reinterpret_cast<const Sample*>(after.data());
  const std::size_t size = before.size() / sizeof(Sample);
  tally.samples += size - std::count(samples, samples + size, 0);
  tally.kept += size - std::count(kept, kept + size, 0);
  tally.peak = std::max<int>(tally.peak, std::ranges::max(std::span(samples, size)));
}

}  // namespace

Tally filter_scan(const Sweep& sweep, const Scan& scan, std::span<const Scan> results) {
  const ScanShape& shape = scan.shape();
  const std::size_t size = shape.sample_bytes;
  const int stride =
      long_window *
      std::max<int>(1, sweep.piece_bytes / (size * long_window * (shape.rows + column_window)));
  const int whole = (shape.columns + long_window - 1) / long_window * long_window;
  const Piece piece{shape.rows, std::min(whole, stride + 2 * overlap), shape.sample_bytes,
                    sweep.full_scale, sweep.mode};
  const auto filter = sweep.make_filter(piece);
  const std::span<std::byte> input = filter->input();

  Tally tally;
  for (int x = 0; x < shape.columns; x += stride) {
    sweep.progress(static_cast<double>(x) / shape.columns);
    const int first = std::max(0, x - overlap);
    const int columns = std::min(piece.pitch, shape.columns - first);
    std::ranges::fill(input, std::byte{});
    for (int y = 0; y < shape.rows; ++y)
      scan.read(first, y, input.subspan(y * piece.row_bytes(), columns * size));

    const auto own = [&](std::span<const std::byte> samples, int y) {
      return samples.subspan(y * piece.row_bytes() + (x - first) * size,
                             std::min(stride, shape.columns - x) * size);
    };
    Filter::Result result;
    int passes = passes_of(sweep.mode) - static_cast<int>(results.size());
    for (const Scan& into : results) {
      result = filter->apply(columns, ++passes);
      for (int y = 0; y < shape.rows; ++y) into.write(x, y, own(result.samples, y));
    }
    tally.compute_seconds += result.compute_seconds;
    tally.with_transfers_seconds += result.with_transfers_seconds;
    for (int y = 0; y < shape.rows; ++y)
      (size == 1 ? count<std::uint8_t> : count<std::uint16_t>)(own(input, y),
                                                               own(result.samples, y), tally);
  }
  return tally;
}

}  // namespace camtrig::defectogram
