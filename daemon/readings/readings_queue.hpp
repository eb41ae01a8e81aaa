#pragma once

#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/frame_report.hpp"

namespace camtrig {

/// Takes rows of the readings table from the deciding thread to one other, as bare numbers.
class ReadingsQueue {
 public:
  explicit ReadingsQueue(std::size_t cells) : cells_(cells) {}

  /// Deciding thread. A row that finds no room is counted.
  void add(const FrameReport& frame);

  /// Shows what has queued by now, however fast more comes. A header comes before the first row,
  /// and whenever the columns change.
  void drain(const std::function<void(const std::string&)>& on_header,
             const std::function<void(std::span<const double>)>& on_row);
  /// Since the last call.
  std::int64_t take_dropped() { return dropped_.exchange(0); }

 private:
  /// Each row after its length. A length of 0 calls for the next of `headers_`.
  boost::lockfree::spsc_queue<double> cells_;
  boost::lockfree::spsc_queue<std::string> headers_{256};
  std::atomic<std::int64_t> dropped_ = 0;

  // The deciding thread's.
  int seen_settings_ = -1;
  std::string header_;
  bool header_is_sent_ = false;
  std::vector<double> row_;
};

}  // namespace camtrig
