#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace camtrig::cli {

/// On standard error: a line that redraws itself on a terminal, and an occasional one in a log.
class ProgressBar {
 public:
  ProgressBar(std::optional<std::int64_t> total, bool wanted);

  void show(std::int64_t frames, std::int64_t events, bool last);
  /// For work that is not counted in frames.
  void show_fraction(double done, bool last);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_due(bool last);
  double elapsed() const { return std::chrono::duration<double>(shown_ - start_).count(); }
  void draw(std::string line, std::optional<double> done, bool last) const;

  std::optional<std::int64_t> total_;
  bool wanted_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace camtrig::cli
