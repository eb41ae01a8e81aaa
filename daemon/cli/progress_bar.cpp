#include "daemon/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "daemon/camera_log.hpp"

namespace camtrig::cli {

ProgressBar::ProgressBar(std::optional<std::int64_t> total, bool wanted)
    : total_(total), wanted_(wanted), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::int64_t frames, std::int64_t events, bool last) {
  using namespace std::chrono_literals;
  constexpr int cells = 20;
  const auto now = Clock::now();
  if (!wanted_ || (!last && now - shown_ < (on_terminal_ ? 90ms : 10000ms))) return;
  shown_ = now;

  const double fps =
      static_cast<double>(frames) / std::chrono::duration<double>(now - start_).count();
  std::string line = fmt::format("{}, {:.0f} fps", counted(frames, "frame"), fps);
  // "0 events" would be a verdict, and the frames may not have been judged.
  if (events > 0) line += ", " + counted(events, "event");
  if (total_ > 0) {
    const double done = std::min(static_cast<double>(frames) / static_cast<double>(*total_), 1.0);
    line = fmt::format("[{:<{}}] {:3.0f}% {}", std::string(static_cast<int>(done * cells), '#'),
                       cells, 100 * done, line);
    if (!last && frames > 0)
      line += fmt::format(", {:.0f} s left", static_cast<double>(*total_) * (1 - done) / fps);
  }
  line = on_terminal_ ? "\r" + line + "\x1b[K" + (last ? "\n" : "") : line + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace camtrig::cli
