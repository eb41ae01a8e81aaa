#include "processing/defectogram/text_matrix.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace camtrig::defectogram {
namespace {

constexpr int end_of_file = std::char_traits<char>::eof();

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view padding = " \t\"\x1a";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// A comma that is left in a cell is a decimal one.
std::optional<double> number_in(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::array<char, 64> digits{};
  if (cell.size() > digits.size()) return std::nullopt;
  const char* end = std::ranges::replace_copy(cell, digits.data(), ',', '.').out;
  double value = 0;
  const auto [stop, failure] = std::from_chars(digits.data(), end, value);
  return failure == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace

TextMatrix::TextMatrix(std::filesystem::path path) : path_(std::move(path)), file_(path_) {
  if (!file_) throw Error("cannot open {}: {}", path_.native(), errno_text());
  std::string mark(3, '\0');
  file_.read(mark.data(), 3);
  if (mark.starts_with("\xff\xfe")) encoding_ = Encoding::low_first;
  if (mark.starts_with("\xfe\xff")) encoding_ = Encoding::high_first;
  const int utf8_mark = mark == "\xef\xbb\xbf" ? 3 : 0;
  file_.clear();
  file_.seekg(encoding_ == Encoding::bytes ? utf8_mark : 2);
}

bool TextMatrix::next_row(std::vector<double>& values) {
  do {
    if (!next_line()) {
      expect_plain_numbers();
      return false;
    }
    split_line();
  } while (cells_.empty() || line_.starts_with("# ") || line_.starts_with('%') ||
           (columns_ == 0 && is_title()));

  if (columns_ == 0) {
    lines_above_ = line_number_ - 1;
    first_indent_ = indent_;
    columns_ = cells_.size();
  }
  values.resize(cells_.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) values[i] = value_of(cells_[i], indent_ + i + 1);
  if (cells_.size() != columns_ || indent_ != first_indent_)
    throw Error(
        "{}:{}: this row has {} numbers, and the first has {}. Save only the matrix, with no empty "
        "cells and no row or column numbers",
        path_.native(), line_number_, cells_.size(), columns_);
  return true;
}

/// Numbers are ASCII, so UTF-16 needs no more decoding than this.
int TextMatrix::next_letter() {
  const int first = file_.rdbuf()->sbumpc();
  if (encoding_ == Encoding::bytes || first == end_of_file) return first;
  const int second = file_.rdbuf()->sbumpc();
  const int unit = encoding_ == Encoding::low_first ? second * 256 + first : first * 256 + second;
  return unit < 128 ? unit : '?';
}

bool TextMatrix::next_line() {
  line_.clear();
  ++line_number_;
  int letter = next_letter();
  if (after_return_ && letter == '\n') letter = next_letter();
  for (; letter != end_of_file && letter != '\n' && letter != '\r'; letter = next_letter())
    line_ += static_cast<char>(letter);
  after_return_ = letter == '\r';
  return letter != end_of_file || !line_.empty();
}

void TextMatrix::split_line() {
  constexpr std::string_view by_rank = ";\t|, ";
  const auto is_used = [&](char each) { return trimmed(line_).find(each) != std::string::npos; };
  const auto* used = std::ranges::find_if(by_rank, is_used);
  const char separator = used == by_rank.end() ? ' ' : *used;
  cells_.clear();
  indent_ = 0;
  for (std::size_t start = 0; start < line_.size();) {
    const std::size_t end = std::min(line_.find(separator, start), line_.size());
    const std::string_view cell = trimmed(std::string_view(line_).substr(start, end - start));
    if (!cell.empty() || (separator != ' ' && !cells_.empty()))
      cells_.push_back(cell);
    else if (separator != ' ')
      ++indent_;
    start = end + 1;
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

/// A first row with a slip in it must not pass for one.
bool TextMatrix::is_title() const {
  const auto is_number = [](std::string_view cell) { return number_in(cell).has_value(); };
  const auto is_error = [](std::string_view cell) {
    return cell == "#N/A" ||
           (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')));
  };
  return !is_number(cells_[0]) && std::ranges::none_of(cells_, is_error) &&
         2 * std::ranges::count_if(cells_, is_number) <= std::ssize(cells_);
}

double TextMatrix::value_of(std::string_view cell, std::size_t column) {
  const std::optional<double> value = number_in(cell);
  if (!value || !std::isfinite(*value) || *value < 0)
    throw Error("{}:{}: column {} holds \"{:.40}\", and a sample is a number from 0 up. Save {}",
                path_.native(), line_number_, column, cell,
                value < 0 && value ? "the echoes' envelope, not the signed signal"
                                   : "only the matrix, with 0 for a missing sample");
  const std::size_t mark = cell.find_first_not_of("0123456789");
  if (mark == std::string::npos && cell.size() <= 3)
    has_short_whole_ = true;
  else if (mark > 2 || cell.size() != mark + 4 || *value < 1 || *value > 65.535)
    is_ungrouped_ = true;
  else
    maybe_grouped_ = cell;
  return *value;
}

void TextMatrix::expect_plain_numbers() const {
  if (has_short_whole_ && !is_ungrouped_ && !maybe_grouped_.empty())
    throw Error(
        "{}: {} may be a fraction or thousands. Save the numbers without a thousands separator, or "
        "with the same decimals in every cell",
        path_.native(), maybe_grouped_);
}

}  // namespace camtrig::defectogram
