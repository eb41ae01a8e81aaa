#include "daemon/readings/readings_log.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/spdlog.h>

#include "daemon/readings/readings_table.hpp"

namespace camtrig {

void ReadingsLogSettings::declare(const config::Section& section) {
  section.add(
      "log", log, config::flag(),
      "Whether `serve` writes scores and readings to CAMERA_readings.csv in `recording.dir`.");
  section.add("every", every, config::integer(1, 1'000'000'000, "frames"),
              "It writes one row for this many frames.");
  section.add("file_mb", file_mb, config::integer(1, 100'000, "MB"),
              "At this size it starts a new file.");
  section.add("files", files, config::integer(1, 1000),
              "How many older files it keeps, numbered from 1.");
}

ReadingsLog::ReadingsLog(std::filesystem::path file, const ReadingsLogSettings& settings)
    : file_(std::move(file)), settings_(settings) {}

void ReadingsLog::add(const FrameReport& frame) {
  if (frame.stamp.number % settings_.every == 0) queue_.add(frame);
}

void ReadingsLog::write_queued() {
  const auto on_header = [this](const std::string& header) {
    header_ = header;
    sink_.reset();
  };
  try {
    queue_.drain(on_header, [this](std::span<const double> row) {
      if (!sink_) start_file();
      sink_->log({"", spdlog::level::info, readings_row(row)});
    });
    if (sink_) sink_->flush();
    if (const auto dropped = queue_.take_dropped(); dropped > 0)
      spdlog::warn("{} lacks {} rows that came too fast: raise readings.every", file_.native(),
                   dropped);
    failing_ = false;
  } catch (const spdlog::spdlog_ex& error) {
    if (!std::exchange(failing_, true))
      spdlog::error("readings are not being logged: {}", error.what());
  }
}

/// Each file has one header, so other columns start another file, as does each run.
void ReadingsLog::start_file() {
  spdlog::file_event_handlers handlers;
  handlers.after_open = [this](const std::string& name, std::FILE* file) {
    if (std::error_code absent; std::filesystem::file_size(name, absent) == 0)
      std::fputs(header_.c_str(), file);
  };
  std::error_code absent;
  const bool has_rows = std::filesystem::exists(file_, absent);
  sink_ = std::make_shared<spdlog::sinks::rotating_file_sink_st>(
      file_, std::size_t{1'000'000} * settings_.file_mb, settings_.files, has_rows, handlers);
  sink_->set_formatter(
      std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
}

}  // namespace camtrig
