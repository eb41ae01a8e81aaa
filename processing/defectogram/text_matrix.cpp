#include "processing/defectogram/text_matrix.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "formats/raw_bytes.hpp"

namespace camtrig::defectogram {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view trimmed(std::string_view text) {
  const auto is_padding = [](char each) {
    return each == ' ' || each == '\t' || each == '"' || each == '\x1a';
  };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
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

TextMatrix::TextMatrix(const std::filesystem::path& path) : file_(open_to_stream(path)) {
  const std::string mark = read_text(file_, 0, 3);
  if (mark.starts_with("\xff\xfe")) encoding_ = Encoding::low_first;
  if (mark.starts_with("\xfe\xff")) encoding_ = Encoding::high_first;
  if (encoding_ != Encoding::bytes) offset_ = 2;
  if (mark == "\xef\xbb\xbf") offset_ = 3;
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
        file_.path().native(), line_number_, cells_.size(), columns_);
  return true;
}

/// Numbers are ASCII, so UTF-16 needs no more decoding than this.
bool TextMatrix::read_more() {
  block_ = read_text(file_, offset_, 1 << 16);
  offset_ += block_.size();
  if (encoding_ != Encoding::bytes) {
    const std::size_t low = encoding_ == Encoding::low_first ? 0 : 1;
    for (std::size_t i = 0; i < block_.size() / 2; ++i)
      block_[i] = block_[2 * i + 1 - low] == 0 && (block_[2 * i + low] & 0x80) == 0
                      ? block_[2 * i + low]
                      : '?';
    block_.resize(block_.size() / 2);
  }
  unread_ = block_;
  return !unread_.empty();
}

bool TextMatrix::next_line() {
  line_.clear();
  ++line_number_;
  while (!unread_.empty() || read_more()) {
    if (std::exchange(after_return_, false) && unread_[0] == '\n') unread_.remove_prefix(1);
    const auto* end =
        std::ranges::find_if(unread_, [](char each) { return each == '\n' || each == '\r'; });
    line_.append(unread_.begin(), end);
    unread_ = {end, unread_.end()};
    if (unread_.empty()) continue;
    after_return_ = unread_[0] == '\r';
    unread_.remove_prefix(1);
    return true;
  }
  return !line_.empty();
}

void TextMatrix::split_line() {
  constexpr std::string_view by_rank = ";\t|, ";
  const auto is_used = [&](char each) { return trimmed(line_).find(each) != std::string::npos; };
  const auto* used = std::ranges::find_if(by_rank, is_used);
  const char separator = used == by_rank.end() ? ' ' : *used;
  cells_.clear();
  indent_ = 0;
  for (std::size_t start = 0; start < line_.size();) {
    const std::size_t end =
        std::find(line_.begin() + start, line_.end(), separator) - line_.begin();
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
  const std::size_t mark = std::ranges::find_if_not(cell, is_digit) - cell.begin();
  if (mark == cell.size() && mark > 0 && mark < 10) {
    (mark <= 3 ? has_short_whole_ : is_ungrouped_) = true;
    return std::accumulate(cell.begin(), cell.end(), 0,
                           [](int sum, char digit) { return 10 * sum + (digit - '0'); });
  }
  const std::optional<double> value = number_in(cell);
  if (!value || !std::isfinite(*value) || *value < 0)
    throw Error("{}:{}: column {} holds \"{:.40}\", and a sample is a number from 0 up. Save {}",
                file_.path().native(), line_number_, column, cell,
                value < 0 && value ? "the echoes' envelope, not the signed signal"
                                   : "only the matrix, with 0 for a missing sample");
  if (mark > 2 || cell.size() != mark + 4 || *value < 1 || *value > 65.535)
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
        file_.path().native(), maybe_grouped_);
}

}  // namespace camtrig::defectogram
