#include "daemon/cli/readings_csv.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace camtrig::cli {

ReadingsCsv::ReadingsCsv(const std::filesystem::path& path)
    : file_(path, O_WRONLY | O_CREAT | O_TRUNC) {}

void ReadingsCsv::add(const FrameReport& frame) {
  const auto out = std::back_inserter(text_);
  if (!start_) {
    start_ = frame.stamp.time;
    text_ = "frame,time";
    for (const Rule& rule : frame.rules) fmt::format_to(out, ",{0}.score,{0}.verdict", rule.name);
    text_ += '\n';
  }
  fmt::format_to(out, "{},{:.9f}", frame.stamp.number,
                 std::chrono::duration<double>(frame.stamp.time - *start_).count());
  for (const Verdict& verdict : frame.verdicts) {
    if (verdict.judged) {
      fmt::format_to(out, ",{},{}", verdict.finding.score, verdict.finding.is_true);
    } else {
      text_ += ",,";
    }
  }
  text_ += '\n';
  if (text_.size() > 1 << 16) flush();
}

void ReadingsCsv::flush() {
  file_.write_at(written_, std::as_bytes(std::span(text_)));
  written_ += text_.size();
  text_.clear();
}

}  // namespace camtrig::cli
