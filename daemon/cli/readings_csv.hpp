#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "pipeline/frame_report.hpp"

namespace camtrig::cli {

/// A row for each frame: its number, its time from the first, and each rule's score and verdict.
class ReadingsCsv {
 public:
  static constexpr auto standard_output = "/dev/stdout";

  explicit ReadingsCsv(std::filesystem::path path);

  void add(const FrameReport& frame);
  void flush();

 private:
  void expect_written() const;

  std::filesystem::path path_;
  std::ofstream file_;
  std::optional<UtcTime> start_;
};

}  // namespace camtrig::cli
