#include "daemon/cli/readings_csv.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace camtrig::cli {

ReadingsCsv::ReadingsCsv(std::filesystem::path path)
    : path_(std::move(path)),
      file_(path_, path_ == standard_output ? std::ios::app : std::ios::out) {
  expect_written();
}

void ReadingsCsv::add(const FrameReport& frame) {
  std::string text;
  const auto out = std::back_inserter(text);
  if (!start_) {
    start_ = frame.stamp.time;
    text = "frame,time";
    for (const Rule& rule : frame.rules) fmt::format_to(out, ",{0}.score,{0}.verdict", rule.name);
    text += '\n';
  }
  fmt::format_to(out, "{},{:.9f}", frame.stamp.number,
                 std::chrono::duration<double>(frame.stamp.time - *start_).count());
  for (const Verdict& verdict : frame.verdicts) {
    if (verdict.judged) {
      fmt::format_to(out, ",{},{}", verdict.finding.score, verdict.finding.is_true);
    } else {
      text += ",,";
    }
  }
  text += '\n';
  file_ << text;
  expect_written();
}

void ReadingsCsv::flush() {
  file_.flush();
  expect_written();
}

void ReadingsCsv::expect_written() const {
  if (!file_) throw Error("cannot write {}: {}", path_.native(), errno_text());
}

}  // namespace camtrig::cli
