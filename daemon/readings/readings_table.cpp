#include "daemon/readings/readings_table.hpp"

#include <fmt/format.h>

#include <cmath>

namespace camtrig {

std::string readings_header(std::span<const Rule> rules) {
  std::string header = "frame,time";
  for (const Rule& rule : rules) {
    header += fmt::format(",{0}.score,{0}.verdict", rule.name);
    for (const std::string& reading : rule.reading_names)
      header += fmt::format(",{}.{}", rule.name, reading);
  }
  return header + '\n';
}

void gather_readings(const FrameReport& frame, UtcTime start, std::vector<double>& cells) {
  cells = {static_cast<double>(frame.stamp.number),
           std::chrono::duration<double>(frame.stamp.time - start).count()};
  for (const Verdict& verdict : frame.verdicts) {
    cells.push_back(verdict.judged ? verdict.finding.score : NAN);
    cells.push_back(verdict.judged ? static_cast<float>(verdict.is_true) : NAN);
    for (const Reading& reading : verdict.readings) cells.push_back(reading.value.value_or(NAN));
  }
}

std::string readings_row(std::span<const double> cells) {
  std::string row = fmt::format("{:.0f},{:.7f}", cells[0], cells[1]);
  for (const double cell : cells.subspan(2)) {
    row += ',';
    if (!std::isnan(cell)) fmt::format_to(std::back_inserter(row), "{:.8g}", cell);
  }
  return row + '\n';
}

}  // namespace camtrig
