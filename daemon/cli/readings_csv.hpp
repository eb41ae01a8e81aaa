#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/file.hpp"
#include "pipeline/frame_report.hpp"

namespace camtrig::cli {

/// A row for each frame: its number, its time from the first, and each rule's score and verdict.
class ReadingsCsv {
 public:
  explicit ReadingsCsv(const std::filesystem::path& path);

  void add(const FrameReport& frame);
  void flush();

 private:
  File file_;
  std::uint64_t written_ = 0;
  std::string text_;
  std::optional<UtcTime> start_;
};

}  // namespace camtrig::cli
