#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig::defectogram {

/// Reads the rows of a matrix as spreadsheets, MATLAB and NumPy save them. Empty lines, comments,
/// titles above the numbers and empty columns around them are passed over.
class TextMatrix {
 public:
  explicit TextMatrix(const std::filesystem::path& path);

  /// False at the end. Throws Error, naming the line, unless it is as many numbers from 0 up as in
  /// the first row.
  bool next_row(std::vector<double>& values);
  /// Above the first row.
  std::int64_t lines_above() const { return lines_above_; }

 private:
  bool read_more();
  bool next_line();
  void split_line();
  bool is_title() const;
  double value_of(std::string_view cell, std::size_t column);
  void expect_plain_numbers() const;

  File file_;
  std::uint64_t offset_ = 0;
  enum class Encoding : std::uint8_t { bytes, low_first, high_first } encoding_ = Encoding::bytes;
  std::string block_;
  std::string_view unread_;  ///< Of the block.
  bool after_return_ = false;

  std::string line_;
  std::int64_t line_number_ = 0;
  std::vector<std::string_view> cells_;
  std::size_t indent_ = 0;  ///< Empty cells before them.
  std::int64_t lines_above_ = 0;
  std::size_t first_indent_ = 0;
  std::size_t columns_ = 0;

  // "1,234" beside "56" may be a fraction or a thousand, unless some other cell settles it.
  std::string maybe_grouped_;
  bool has_short_whole_ = false;
  bool is_ungrouped_ = false;
};

}  // namespace camtrig::defectogram
