#include "daemon/cli/scan_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/readings/readings_table.hpp"

namespace camtrig::cli {
namespace {

std::string profile_rows(const FrameReport& frame) {
  std::string rows;
  const auto out = std::back_inserter(rows);
  for (std::size_t i = 0; i < frame.rules.size(); ++i) {
    const Rule& rule = frame.rules[i];
    for (int profile = rule.profiles.begin; profile < rule.profiles.end; ++profile) {
      const LinePoint point =
          LaserReporter::point_in(frame.verdicts[i].report.data(), profile - rule.profiles.begin);
      fmt::format_to(out, "{},{},{},", frame.stamp.number, rule.name, profile);
      if (point.width == 0) {
        rows += "0,,,\n";
      } else {
        fmt::format_to(out, "1,{:.4f},{},{}\n", point.position / double{LinePoint::steps_per_pixel},
                       point.peak, point.width);
      }
    }
  }
  return rows;
}

}  // namespace

void ScanTables::check(const Arguments& arguments, const CameraSettings& camera) {
  for (const auto& [option, path] :
       {std::pair{"--csv", arguments.csv}, {"--profiles", arguments.profiles}}) {
    if (std::error_code absent;
        path && std::filesystem::equivalent(*path, camera.source.file().value_or(""), absent))
      throw UsageError("{} {} would overwrite the input: name another file", option,
                       path->native());
    if (arguments.json && path == CsvFile::standard_output)
      throw UsageError("--json and {0} cannot share standard output: give {0} a file", option);
  }
  if (!arguments.profiles) return;
  if (arguments.profiles == arguments.csv)
    throw UsageError("--csv and --profiles need a file each");
  const auto is_laser = [](const RuleSettings& rule) {
    return rule.enabled && std::holds_alternative<LaserSettings>(rule.kind);
  };
  if (std::ranges::none_of(camera.rules, is_laser))
    throw UsageError(
        "--profiles needs a laser rule, such as --set rule.laser.orientation=horizontal");
}

bool ScanTables::use_standard_output(const Arguments& arguments) {
  return arguments.csv == CsvFile::standard_output ||
         arguments.profiles == CsvFile::standard_output;
}

ScanTables::ScanTables(const Arguments& arguments) {
  if (arguments.csv) readings_.emplace(*arguments.csv);
  if (arguments.profiles)
    profiles_.emplace(*arguments.profiles).write("frame,rule,profile,valid,position,peak,width\n");
}

void ScanTables::add(const FrameReport& frame) {
  if (profiles_) profiles_->write(profile_rows(frame));
  if (!readings_) return;
  if (!start_) {
    start_ = frame.stamp.time;
    readings_->write(readings_header(frame.rules));
  }
  gather_readings(frame, *start_, cells_);
  readings_->write(readings_row(cells_));
}

void ScanTables::flush() {
  if (readings_) readings_->flush();
  if (profiles_) profiles_->flush();
}

}  // namespace camtrig::cli
