#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "config/schema.hpp"
#include "daemon/readings/readings_queue.hpp"

namespace spdlog::sinks {
class sink;  // NOLINT(readability-identifier-naming): spdlog's name
}

namespace camtrig {

struct ReadingsLogSettings {
  bool log = false;
  int every = 1;
  int file_mb = 100;
  int files = 10;

  void declare(const config::Section& section);
  bool operator==(const ReadingsLogSettings&) const = default;
};

/// One camera's readings in a set of rotating CSV files. The deciding thread only queues numbers.
class ReadingsLog {
 public:
  ReadingsLog(std::filesystem::path file, const ReadingsLogSettings& settings);

  /// Deciding thread.
  void add(const FrameReport& frame);
  /// One other thread; call it often.
  void write_queued();

 private:
  void start_file();

  std::filesystem::path file_;
  ReadingsLogSettings settings_;
  ReadingsQueue queue_{1 << 20};
  std::string header_;
  std::shared_ptr<spdlog::sinks::sink> sink_;
  bool failing_ = false;
};

}  // namespace camtrig
