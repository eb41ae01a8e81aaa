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

/// A rectangle of the scan that is all in one place in the file.
struct Block {
  int x, y, columns, rows;
  std::uint64_t offset;
  std::vector<std::byte> stored;  ///< Column by column.

  std::byte* at(int column, int row, int sample_bytes) {
    return &stored[(static_cast<std::size_t>(column) * rows + row) * sample_bytes];
  }
};

/// Calls `visit(block)` from the file's start to its end.
void for_each_block(const stage::Run& run, const ScanShape& shape, Order order, auto visit) {
  const int rows = order == Order::rows ? 1 : shape.rows;
  const int at_once = (4 << 20) / rows;
  Block block{};
  for (int y = 0; y < shape.rows; y += rows) {
    for (int x = 0; x < shape.columns; x += at_once) {
      run.stop_if_cancelled();
      const int columns = std::min(at_once, shape.columns - x);
      block = {x, y, columns, rows, block.offset + block.stored.size(), std::move(block.stored)};
      block.stored.resize(static_cast<std::size_t>(columns) * rows * shape.sample_bytes);
      visit(block);
    }
  }
}

}  // namespace

Input read_raw_scan(const stage::Run& run, const Settings::Raw& raw) {
  if (!is_regular_file(run.input())) throw Error("{} is not a regular file", run.input().native());
  const File file(run.input(), O_RDONLY);
  Scan scan(run.scratch(), shape_of(file, raw));
  const int size = scan.shape().sample_bytes;
  for_each_block(run, scan.shape(), raw.order, [&](Block& block) {
    file.read_at(raw.header + block.offset, block.stored);
    if (block.rows == 1) return scan.write(block.x, block.y, block.stored);
    std::vector<std::byte> row(block.columns * size);
    for (int y = 0; y < block.rows; ++y) {
      for (int x = 0; x < block.columns; ++x)
        std::copy_n(block.at(x, y, size), size, &row[x * size]);
      scan.write(block.x, y, row);
    }
  });
  return {std::move(scan), (1 << raw.bits) - 1};
}

void write_raw_scan(const stage::Run& run, const Scan& scan, const stage::Path& path, Order order) {
  const File file(path, O_WRONLY | O_CREAT | O_EXCL);
  const int size = scan.shape().sample_bytes;
  for_each_block(run, scan.shape(), order, [&](Block& block) {
    std::vector<std::byte> row(block.columns * size);
    for (int y = 0; y < block.rows; ++y) {
      scan.read(block.x, block.y + y, row);
      for (int x = 0; x < block.columns; ++x)
        std::copy_n(&row[x * size], size, block.at(x, y, size));
    }
    file.write_at(block.offset, block.stored);
  });
}

}  // namespace camtrig::defectogram
