#include "processing/defectogram/sweep.hpp"

#include <algorithm>
#include <utility>

#include "core/cores.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::defectogram {
namespace {

/// A chain reaches four columns into the next piece, and those need their whole long window.
constexpr int overlap = long_window;

/// For the pieces that are filtered side by side. Each takes about six times as much in all.
constexpr std::size_t pieces_bytes = 12 << 20;

template <class Sample>
void count(std::span<const std::byte> before, std::span<const std::byte> after, Tally& tally) {
  const auto* samples = reinterpret_cast<const Sample*>(before.data());
  const auto* kept = reinterpret_cast<const Sample*>(after.data());
  int sample_count = 0;
  int kept_count = 0;
  Sample peak = 0;
  for (std::size_t i = 0; i < before.size() / sizeof(Sample); ++i) {
    sample_count += samples[i] != 0;
    kept_count += kept[i] != 0;
    peak = std::max(peak, samples[i]);
  }
  tally.add({sample_count, kept_count, peak});
}

/// Filters the `columns` from `x` on.
Tally filter_piece(Filter& filter, const Piece& piece, const Scan& scan, int x, int columns,
                   std::span<const Scan> results) {
  const std::size_t size = piece.sample_bytes;
  const int first = std::max(0, x - overlap);
  const int filled = std::min(piece.pitch, scan.shape().columns - first);
  const std::span<std::byte> input = filter.input();
  for (int y = 0; y < piece.rows; ++y) {
    const std::span<std::byte> row = input.subspan(y * piece.row_bytes(), piece.row_bytes());
    scan.read(first, y, row.first(filled * size));
    std::ranges::fill(row.subspan(filled * size), std::byte{});
  }

  const auto own = [&](std::span<const std::byte> samples, int y) {
    return samples.subspan(y * piece.row_bytes() + (x - first) * size, columns * size);
  };
  Filter::Result result;
  int passes = passes_of(piece.mode) - static_cast<int>(results.size());
  for (const Scan& into : results) {
    result = filter.apply(filled, ++passes);
    for (int y = 0; y < piece.rows; ++y) into.write(x, y, own(result.samples, y));
  }
  Tally tally{.compute_seconds = result.compute_seconds,
              .with_transfers_seconds = result.with_transfers_seconds};
  const auto count_row = size == 1 ? count<std::uint8_t> : count<std::uint16_t>;
  for (int y = 0; y < piece.rows; ++y) count_row(own(input, y), own(result.samples, y), tally);
  return tally;
}

}  // namespace

void Tally::add(const Tally& more) {
  samples += more.samples;
  kept += more.kept;
  peak = std::max(peak, more.peak);
  compute_seconds += more.compute_seconds;
  with_transfers_seconds += more.with_transfers_seconds;
}

Tally filter_scan(const Sweep& sweep, const Scan& scan, std::span<const Scan> results) {
  const ScanShape& shape = scan.shape();
  const std::size_t window_bytes =
      std::size_t{long_window} * shape.sample_bytes * (shape.rows + column_window);
  const int stride = long_window * std::max<int>(1, sweep.piece_bytes / window_bytes);
  const int whole = (shape.columns + long_window - 1) / long_window * long_window;
  const Piece piece{shape.rows, std::min(whole, stride + 2 * overlap), shape.sample_bytes,
                    sweep.full_scale, sweep.mode};

  struct Lane {
    std::unique_ptr<Filter> filter;
    int x = 0;
    Tally tally;
  };
  std::vector<Lane> lanes(
      std::clamp<std::size_t>(pieces_bytes / piece.padded_bytes(), 1, usable_cores()));
  Tally tally;
  int next = 0;
  const auto choose = [&](int i) {
    return (lanes[i].x = std::exchange(next, next + stride)) < shape.columns;
  };
  const auto filter = [&](int i) {
    Lane& lane = lanes[i];
    if (!lane.filter) lane.filter = sweep.make_filter(piece);
    lane.tally = filter_piece(*lane.filter, piece, scan, lane.x,
                              std::min(stride, shape.columns - lane.x), results);
  };
  const auto sum_up = [&](int i) {
    tally.add(lanes[i].tally);
    sweep.progress(static_cast<double>(lanes[i].x) / shape.columns);
  };
  Conveyor{static_cast<int>(lanes.size()), choose, filter, sum_up}.run();
  return tally;
}

}  // namespace camtrig::defectogram
