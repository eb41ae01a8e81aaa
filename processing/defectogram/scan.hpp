#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "core/file.hpp"

namespace camtrig::defectogram {

struct ScanShape {
  int rows = 0;
  int columns = 0;
  int sample_bytes = 1;

  std::size_t row_bytes() const { return static_cast<std::size_t>(columns) * sample_bytes; }
};

/// Throws Error, naming `source`, if that is no size for a scan.
ScanShape checked_shape(const std::filesystem::path& source, std::int64_t rows,
                        std::int64_t columns, int sample_bytes);

/// A scan in a file without a name, row after row. Formats go by rows and the filter by columns, so
/// a long scan passes through here and not through memory.
class Scan {
 public:
  Scan(const std::filesystem::path& folder, const ScanShape& shape);
  /// Or one that already lies so in `file`, from `start` on.
  Scan(File file, std::uint64_t start, const ScanShape& shape);

  const ScanShape& shape() const { return shape_; }
  void set_rows(int rows) { shape_.rows = rows; }

  /// Bytes of row `y`, from column `x` on.
  void read(int x, int y, std::span<std::byte> bytes) const;
  void write(int x, int y, std::span<const std::byte> bytes) const;

  /// A whole row, as levels of either depth.
  std::vector<std::uint16_t> levels(int y) const;
  void write_levels(int y, std::span<const std::uint16_t> levels) const;

 private:
  std::uint64_t offset(int x, int y) const;

  ScanShape shape_;
  File file_;
  std::uint64_t start_ = 0;
};

}  // namespace camtrig::defectogram
