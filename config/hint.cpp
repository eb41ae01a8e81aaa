#include "config/hint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <regex>
#include <utility>
#include <vector>

namespace camtrig::config {
namespace {

struct Slip {
  const char* pattern;
  const char* cure;
};

/// The first that fits counts.
constexpr auto slips = std::to_array<Slip>({
    {"^(\xFF\xFE|\xFE\xFF)", "the file is UTF-16, so save it as UTF-8"},
    {"“|”|„|‘|’", R"(use straight quotes, as in "text")"},
    {R"(=.*\\[^"])", "write a path as Linux has it, with / between its folders"},
    {R"(=[ \[]*"~/)", "write the home folder in full"},
    {R"(= *"?-?\d+,\d+[^,]*$)", "write a decimal point, and nothing between thousands"},
    {R"(= *"(-?[\d.]*\d"|true"|false")$)", "write a number or a flag without quotes, as in 0.5"},
    {R"(= *(True|False|TRUE|FALSE)\b)", "write true and false in small letters"},
    {R"(= *(?!true|false|null|[\d.]+e[-+\d])([\d.]+ ?)?[A-Za-z/][^"']*$)",
     R"(text and units go in quotes, as in "0.5s")"},
});

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
  }
  return row.back();
}

std::string hint_for(std::string_view line) {
  const std::string start(line.substr(0, 400));
  for (const Slip& slip : slips)
    if (std::regex_search(start, std::regex(slip.pattern))) return fmt::format("; {}", slip.cure);
  return "";
}

}  // namespace camtrig::config
