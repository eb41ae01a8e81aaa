#pragma once

#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "config/schema.hpp"
#include "pipeline/frame_report.hpp"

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
  /// Main thread; call it often.
  void write_queued();

 private:
  void start_file();

  std::filesystem::path file_;
  ReadingsLogSettings settings_;
  /// Each row after its length. A length of 0 calls for the next of `headers_`.
  boost::lockfree::spsc_queue<double> cells_{1 << 20};
  boost::lockfree::spsc_queue<std::string> headers_{64};
  std::atomic<std::int64_t> dropped_ = 0;

  // The deciding thread's.
  int announced_settings_ = -1;
  std::vector<double> row_;

  // The main thread's.
  std::string header_;
  std::shared_ptr<spdlog::sinks::sink> sink_;
  bool failing_ = false;
};

}  // namespace camtrig
