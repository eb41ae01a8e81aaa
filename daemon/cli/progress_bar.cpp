#include "daemon/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "daemon/counted.hpp"

namespace camtrig::cli {

ProgressBar::ProgressBar(std::optional<std::int64_t> total, bool wanted)
    : total_(total), wanted_(wanted), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::int64_t frames, std::int64_t events, bool last) {
  if (!is_due(last)) return;
  std::string line = fmt::format("{}, {:.0f} fps", counted(frames, "frame"),
                                 static_cast<double>(frames) / elapsed());
  // "0 events" would be a verdict, and the frames may not have been judged.
  if (events > 0) line += ", " + counted(events, "event");
  std::optional<double> done;
  if (total_ > 0) done = std::min(static_cast<double>(frames) / static_cast<double>(*total_), 1.0);
  draw(line, done, last);
}

void ProgressBar::show_fraction(double done, bool last) {
  if (is_due(last)) draw(fmt::format("in {:.1f} s", elapsed()), done, last);
}

bool ProgressBar::is_due(bool last) {
  using namespace std::chrono_literals;
  const auto now = Clock::now();
  if (!wanted_ || (!last && now - shown_ < (on_terminal_ ? 90ms : 10000ms))) return false;
  shown_ = now;
  return true;
}

void ProgressBar::draw(std::string line, std::optional<double> done, bool last) const {
  constexpr int cells = 20;
  if (done) {
    line = fmt::format("[{:<{}}] {:3.0f}% {}", std::string(static_cast<int>(*done * cells), '#'),
                       cells, 100 * *done, line);
    if (!last && *done > 0) line += fmt::format(", {:.0f} s left", elapsed() * (1 - *done) / *done);
  }
  line = on_terminal_ ? "\r" + line + "\x1b[K" + (last ? "\n" : "") : line + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace camtrig::cli
