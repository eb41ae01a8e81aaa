#include "processing/defectogram/raw_scan.hpp"

#include <fcntl.h>

#include <algorithm>

namespace camtrig::defectogram {
namespace {

using Order = Settings::Raw::Order;

ScanShape shape_of(const File& file, const Settings::Raw& raw) {
  const int sample_bytes = raw.bits > 8 ? 2 : 1;
  const std::int64_t bytes = std::max<std::int64_t>(0, file.size() - raw.header);
  const std::int64_t samples = bytes / sample_bytes;
  const std::int64_t rows = raw.rows ? *raw.rows : samples / raw.columns.value();
  const std::int64_t columns = raw.columns ? *raw.columns : samples / rows;
  if (bytes == 0 || rows * columns * sample_bytes != bytes)
    throw UsageError(
        "{} holds {} bytes of samples, which are not {} rows by {} columns of {} bits: check "
        "raw.rows, raw.columns, raw.bits and raw.header",
        file.path().native(), bytes, rows, columns, raw.bits);
  return checked_shape(file.path(), rows, columns, sample_bytes);
}

template <class Sample>
void transpose(const Sample* from, int rows, int columns, Sample* to) {
  constexpr int side = 64;  // Of the squares that it goes by, which stay in the cache.
  for (int top = 0; top < rows; top += side)
    for (int left = 0; left < columns; left += side)
      for (int x = left; x < std::min(left + side, columns); ++x)
        for (int y = top; y < std::min(top + side, rows); ++y)
          to[x * rows + y] = from[y * columns + x];
}

/// Some columns of a scan, row by row and column by column.
struct Block {
  int x, columns, rows, sample_bytes;
  std::vector<std::byte> by_rows;
  std::vector<std::byte> by_columns;

  std::uint64_t offset() const { return std::uint64_t{1} * x * rows * sample_bytes; }
  std::span<std::byte> row(int y) {
    return std::span(by_rows).subspan(y * columns * sample_bytes, columns * sample_bytes);
  }
  void turn_to_rows() { turn(by_columns.data(), columns, rows, by_rows.data()); }
  void turn_to_columns() { turn(by_rows.data(), rows, columns, by_columns.data()); }

  void turn(const std::byte* from, int height, int width, std::byte* to) const {
    if (sample_bytes == 1) return transpose(from, height, width, to);
    transpose(reinterpret_cast<const std::uint16_t*>(from), height, width,
              reinterpret_cast<std::uint16_t*>(to));
  }
};

/// Calls `visit(block)` from left to right.
void for_each_block(const stage::Run& run, const ScanShape& shape, auto visit) {
  const int at_once = (4 << 20) / shape.rows;
  Block block{.rows = shape.rows, .sample_bytes = shape.sample_bytes};
  for (; block.x < shape.columns; block.x += at_once) {
    run.stop_if_cancelled();
    block.columns = std::min(at_once, shape.columns - block.x);
    block.by_rows.resize(std::size_t{1} * block.columns * block.rows * block.sample_bytes);
    block.by_columns.resize(block.by_rows.size());
    visit(block);
  }
}

}  // namespace

Input read_raw_scan(const stage::Run& run, const Settings::Raw& raw) {
  if (!is_regular_file(run.input())) throw Error("{} is not a regular file", run.input().native());
  File file(run.input(), O_RDONLY);
  const ScanShape shape = shape_of(file, raw);
  const int full_scale = (1 << raw.bits) - 1;
  if (raw.order == Order::rows) return {Scan(std::move(file), raw.header, shape), full_scale};

  Scan scan(run.scratch(), shape);
  for_each_block(run, shape, [&](Block& block) {
    file.read_at(raw.header + block.offset(), block.by_columns);
    block.turn_to_rows();
    for (int y = 0; y < block.rows; ++y) scan.write(block.x, y, block.row(y));
  });
  return {std::move(scan), full_scale};
}

void write_by_columns(const stage::Run& run, const Scan& scan, const stage::Path& path) {
  const File file(path, O_WRONLY | O_CREAT | O_EXCL);
  for_each_block(run, scan.shape(), [&](Block& block) {
    for (int y = 0; y < block.rows; ++y) scan.read(block.x, y, block.row(y));
    block.turn_to_columns();
    file.write_at(block.offset(), block.by_columns);
  });
}

}  // namespace camtrig::defectogram
