#include "processing/fpm/input/sheet.hpp"

#include <csv.h>
#include <fcntl.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig::fpm {

std::string read_sheet_text(const std::filesystem::path& path) {
  constexpr std::size_t most_bytes = 4 << 20;
  const File file(path, O_RDONLY);
  if (file.size() > most_bytes) throw Error("{} is too large to be a table of LEDs", path.native());
  std::string text = read_text(file, 0, file.size());
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0"))
    throw Error("{} is a spreadsheet's own file. Save it as CSV", path.native());
  if (text.starts_with("\xFF\xFE")) {
    std::u16string wide(text.size() / 2, 0);
    std::memcpy(wide.data(), text.data(), 2 * wide.size());
    text = boost::locale::conv::utf_to_utf<char>(wide);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  boost::replace_all(text, "\r\n", "\n");
  return text;
}

std::vector<Row> split_rows(std::string_view text, char separator) {
  using Rows = std::vector<Row>;
  const auto on_cell = [](void* cell, std::size_t size, void* rows) {
    static_cast<Rows*>(rows)->back().emplace_back(size > 0 ? static_cast<char*>(cell) : "", size);
  };
  const auto on_row = [](int /*ending*/, void* rows) { static_cast<Rows*>(rows)->emplace_back(); };
  Rows rows(1);
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &rows);
  csv_fini(&parser, on_cell, on_row, &rows);
  csv_free(&parser);
  return rows;
}

bool has_decimal_comma(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || !number_in(std::string(cell), true)) return false;
  const std::size_t first_digit = cell.find_first_of("0123456789");
  return cell.size() - comma != 4 || cell[first_digit] == '0' || comma - first_digit > 3;
}

std::optional<double> number_in(std::string cell, bool decimal_comma) {
  boost::replace_first(cell, "−", "-");
  if (cell.starts_with('+')) cell.erase(0, 1);
  if (decimal_comma) {
    if (cell.find('.') != std::string::npos) return std::nullopt;
    std::ranges::replace(cell, ',', '.');
  }
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, fault] = std::from_chars(cell.data(), end, value);
  if (fault != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace camtrig::fpm
