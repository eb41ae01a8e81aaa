#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace camtrig::cli {

/// On standard error: a line that redraws itself on a terminal, and an occasional one in a log.
class ProgressBar {
 public:
  ProgressBar(std::optional<std::int64_t> total, bool wanted);

  void show(std::int64_t frames, std::int64_t events, bool last);

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::int64_t> total_;
  bool wanted_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace camtrig::cli
