#include "processing/defectogram/scan.hpp"

#include <fcntl.h>

#include <algorithm>

#include "core/error.hpp"

namespace camtrig::defectogram {

ScanShape checked_shape(const std::filesystem::path& source, std::int64_t rows,
                        std::int64_t columns, int sample_bytes) {
  // Memory holds one row, or up to 600 columns.
  constexpr std::int64_t most = std::int64_t{1} << 28;
  constexpr std::int64_t most_rows = std::int64_t{1} << 19;
  if (rows < 1 || columns < 1 || rows > most_rows || columns > most)
    throw Error(
        "{} has {} rows and {} columns; a scan has 1 to {} rows (depth) and 1 to {} columns",
        source.native(), rows, columns, most_rows, most);
  return {static_cast<int>(rows), static_cast<int>(columns), sample_bytes};
}

Scan::Scan(const std::filesystem::path& folder, const ScanShape& shape)
    : shape_(shape), file_(folder / "scan", O_RDWR | O_CREAT | O_EXCL) {
  remove(file_.path());
}

Scan::Scan(File file, std::uint64_t start, const ScanShape& shape)
    : shape_(shape), file_(std::move(file)), start_(start) {}

void Scan::read(int x, int y, std::span<std::byte> bytes) const {
  if (file_.read_at(offset(x, y), bytes) < bytes.size())
    throw Error("{} is truncated: it ends before its last row", file_.path().native());
}

void Scan::write(int x, int y, std::span<const std::byte> bytes) const {
  file_.write_at(offset(x, y), bytes);
}

std::vector<std::uint16_t> Scan::levels(int y) const {
  if (shape_.sample_bytes == 1) {
    std::vector<std::uint8_t> bytes(shape_.columns);
    read(0, y, std::as_writable_bytes(std::span(bytes)));
    return {bytes.begin(), bytes.end()};
  }
  std::vector<std::uint16_t> words(shape_.columns);
  read(0, y, std::as_writable_bytes(std::span(words)));
  return words;
}

void Scan::write_levels(int y, std::span<const std::uint16_t> levels) const {
  if (shape_.sample_bytes == 2) return write(0, y, std::as_bytes(levels));
  const std::vector<std::uint8_t> bytes(levels.begin(), levels.end());
  write(0, y, std::as_bytes(std::span(bytes)));
}

std::uint64_t Scan::offset(int x, int y) const {
  return start_ + y * shape_.row_bytes() + static_cast<std::uint64_t>(x) * shape_.sample_bytes;
}

}  // namespace camtrig::defectogram
