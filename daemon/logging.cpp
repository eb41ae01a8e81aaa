#include "daemon/logging.hpp"

#include <spdlog/sinks/dist_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/sinks/systemd_sink.h>
#include <spdlog/spdlog.h>

#include <array>

namespace camtrig {
namespace {

/// Counts each level apart, so that a flood of changes crowds out no error.
class RateLimit final : public spdlog::sinks::dist_sink_mt {
 public:
  using dist_sink::dist_sink;

 private:
  static constexpr int most_lines_a_second = 200;

  // NOLINTBEGIN(readability-identifier-naming): spdlog's names
  void sink_it_(const spdlog::details::log_msg& line) override {
    end_second();
    if (++lines_.at(line.level) <= most_lines_a_second) dist_sink::sink_it_(line);
  }

  void flush_() override {
    end_second();
    dist_sink::flush_();
  }
  // NOLINTEND(readability-identifier-naming)

  void end_second() {
    const auto now = std::chrono::steady_clock::now();
    if (now < second_ends_) return;
    second_ends_ = now + std::chrono::seconds(1);
    int left_out = 0;
    for (int& count : lines_)
      left_out += std::max(std::exchange(count, 0) - most_lines_a_second, 0);
    if (left_out == 0) return;
    const std::string text =
        fmt::format("{} lines were left out, since they came too fast", left_out);
    dist_sink::sink_it_({"camtrig", spdlog::level::warn, text});
  }

  std::array<int, spdlog::level::n_levels> lines_{};
  std::chrono::steady_clock::time_point second_ends_;
};

}  // namespace

void log_to_terminal() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("camtrig"));
  spdlog::set_pattern("%Y-%m-%d %T.%e %^%l%$: %v");
}

void log_as_daemon(bool to_journal) {
  std::vector<spdlog::sink_ptr>& sinks = spdlog::default_logger()->sinks();
  if (to_journal) sinks = {std::make_shared<spdlog::sinks::systemd_sink_mt>()};
  sinks = {std::make_shared<RateLimit>(sinks)};
}

}  // namespace camtrig
