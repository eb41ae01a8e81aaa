#include "daemon/readings/meters.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace camtrig {
namespace {

/// The frame and its time come before the readings.
constexpr std::size_t leading_cells = 2;

/// For a counter that one thread writes, which needs no locked instruction.
template <class T>
void raise_by(std::atomic<T>& counter, T amount) {
  counter.store(counter.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

void widen(ReadingsSummary::Series& series, double min, double max, double last) {
  series.min = std::fmin(series.min, min);
  series.max = std::fmax(series.max, max);
  series.last = last;
}

}  // namespace

bool ReadingsSummary::merge(const ReadingsSummary& later) {
  if (!std::ranges::equal(series, later.series, {}, &Series::name, &Series::name)) return false;
  for (std::size_t i = 0; i < series.size(); ++i)
    widen(series[i], later.series[i].min, later.series[i].max, later.series[i].last);
  frames.last = later.frames.last;
  unix_seconds = later.unix_seconds;
  return true;
}

void Meters::add(const FrameReport& frame) {
  const std::chrono::duration<double> age = std::chrono::system_clock::now() - frame.stamp.time;
  const auto bucket =
      std::ranges::lower_bound(Latencies::bounds, age.count()) - Latencies::bounds.begin();
  raise_by(latency_counts_[bucket], std::int64_t{1});
  raise_by(latency_total_, std::max(age.count(), 0.0));
  queue_.add(frame);
  glimpses_.add(frame);
}

std::vector<ReadingsSummary> Meters::take_readings() {
  std::vector<ReadingsSummary> summaries;
  bool is_open = false;
  const auto on_header = [&](const std::string& header) {
    is_open = false;
    blank_.series.clear();
    std::istringstream names(header.substr(0, header.find('\n')));
    for (std::string name; std::getline(names, name, ',');)
      blank_.series.push_back({name, NAN, NAN, NAN});
    blank_.series.erase(blank_.series.begin(), blank_.series.begin() + leading_cells);
  };
  queue_.drain(on_header, [&](std::span<const double> row) {
    const auto frame = static_cast<FrameNumber>(row[0]);
    if (!std::exchange(is_open, true)) summaries.emplace_back(blank_).frames.first = frame;
    ReadingsSummary& summary = summaries.back();
    summary.frames.last = frame;
    summary.unix_seconds = row[1];
    for (std::size_t i = leading_cells; i < row.size(); ++i)
      widen(summary.series[i - leading_cells], row[i], row[i], row[i]);
  });
  if (!summaries.empty()) newest_ = summaries.back();
  return summaries;
}

Latencies Meters::latencies() const {
  Latencies latencies{.total_seconds = latency_total_};
  std::ranges::copy(latency_counts_, latencies.counts.begin());
  return latencies;
}

}  // namespace camtrig
