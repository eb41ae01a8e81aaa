#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "processing/fpm/input/leds.hpp"
#include "processing/fpm/input/sheet.hpp"

namespace camtrig::fpm {
namespace {

using Column = std::optional<std::size_t>;

struct Columns {
  Column frame;
  Column x;
  Column y;
  Column exposure;
};

/// "xmm" from "X (mm)". Other scripts stay, so that "x (µm)" is not taken for "x (m)" or the like.
std::string plain_name(const std::string& title) {
  std::string name;
  for (const unsigned char letter : title)
    if (std::isalnum(letter) != 0 || letter > 127) name += static_cast<char>(std::tolower(letter));
  return name;
}

Columns columns_in(const Row& titles) {
  Columns found;
  for (std::size_t i = titles.size(); i-- > 0;) {
    const std::string name = plain_name(titles[i]);
    if (name.starts_with("frame")) found.frame = i;
    if (name == "xmm" || name == "x") found.x = i;
    if (name == "ymm" || name == "y") found.y = i;
    if (name.starts_with("exp")) found.exposure = i;
  }
  return found;
}

class LedTable {
 public:
  explicit LedTable(const std::filesystem::path& path) : path_(path) {
    const std::string text = read_sheet_text(path);
    for (const char separator : {',', ';', '\t'}) {
      rows_ = split_rows(text, separator);
      for (title_row_ = 0; title_row_ < rows_.size(); ++title_row_) {
        columns_ = columns_in(rows_[title_row_]);
        if (columns_.x && columns_.y) return;
      }
    }
    throw Error("{} has no row of titles with x_mm and y_mm, such as frame,x_mm,y_mm,exposure",
                path.native());
  }

  std::vector<Led> leds() const {
    const bool commas = uses_decimal_commas();
    std::vector<Led> leds;
    for (std::size_t row = title_row_ + 1; row < rows_.size(); ++row)
      if (!std::ranges::all_of(rows_[row], &std::string::empty) && !holds_units(row))
        leds.push_back(led_in(row, std::ssize(leds), commas));
    return leds;
  }

 private:
  std::string cell(std::size_t row, std::size_t column) const {
    return column < rows_[row].size() ? rows_[row][column] : "";
  }

  bool holds_units(std::size_t row) const { return plain_name(cell(row, *columns_.x)) == "mm"; }

  template <class Test>
  bool any_cell(Column column, Test test) const {
    for (std::size_t row = title_row_ + 1; column && row < rows_.size(); ++row)
      if (test(cell(row, *column))) return true;
    return false;
  }

  bool uses_decimal_commas() const {
    // No LED lies thousands of millimetres away.
    const auto has_comma = [](const std::string& cell) {
      return cell.find(',') != std::string::npos;
    };
    return any_cell(columns_.x, has_comma) || any_cell(columns_.y, has_comma) ||
           any_cell(columns_.exposure, has_decimal_comma);
  }

  Error fault(std::size_t row, std::size_t column, std::string_view wanted) const {
    return Error("{}, row {}: {} is \"{:.40}\", but must be {}", path_.native(), row + 1,
                 rows_[title_row_][column], cell(row, column), wanted);
  }

  Led led_in(std::size_t row, std::int64_t place, bool commas) const {
    for (std::size_t extra = rows_[title_row_].size(); extra < rows_[row].size(); ++extra)
      if (!rows_[row][extra].empty())
        throw Error("{}, row {}: there are more cells than titles. Is a comma inside a number?",
                    path_.native(), row + 1);
    const auto number = [&](std::size_t column) {
      if (const auto value = number_in(cell(row, column), commas)) return *value;
      throw fault(row, column, "a number with no unit and no marks between thousands");
    };
    Led led{place, {number(*columns_.x), number(*columns_.y)}};
    if (columns_.frame) {
      const double frame = number(*columns_.frame);
      if (frame < 0 || frame > 1e9 || frame != std::floor(frame))
        throw fault(row, *columns_.frame, "a whole number from 0");
      led.frame = static_cast<std::int64_t>(frame);
    }
    if (columns_.exposure) {
      led.exposure = number(*columns_.exposure);
      if (led.exposure < 1e-12 || led.exposure > 1e35)
        throw fault(row, *columns_.exposure, "from 1e-12 to 1e35");
    }
    return led;
  }

  std::filesystem::path path_;
  std::vector<Row> rows_;
  std::size_t title_row_ = 0;
  Columns columns_;
};

}  // namespace

std::vector<Led> read_led_table(const std::filesystem::path& path) {
  std::vector<Led> leds = LedTable(path).leds();
  if (leds.size() < 2 || leds.size() > max_leds)
    throw Error("{} lists {} LEDs, but must list 2 to {}", path.native(), leds.size(), max_leds);
  std::ranges::sort(leds, {}, &Led::frame);
  const auto twice = std::ranges::adjacent_find(leds, {}, &Led::frame);
  if (twice != leds.end())
    throw Error("{} lists frame {} twice, but each frame must be lit by one LED", path.native(),
                twice->frame);
  return leds;
}

}  // namespace camtrig::fpm
