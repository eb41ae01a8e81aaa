#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text tables as spreadsheets save them.

namespace camtrig::fpm {

using Row = std::vector<std::string>;

/// A file's text as UTF-8, from that or UTF-16. Throws Error if it is not a table of LEDs' size.
std::string read_sheet_text(const std::filesystem::path& path);

/// Row i is line i + 1, unless a quoted cell spans lines.
std::vector<Row> split_rows(std::string_view text, char separator);

/// Whether a cell shows that its table is written with decimal commas: "0,35", but not "1,234".
bool has_decimal_comma(std::string_view cell);

/// Nothing unless the cell is just a finite number, without marks between thousands.
std::optional<double> number_in(std::string cell, bool decimal_comma);

}  // namespace camtrig::fpm
