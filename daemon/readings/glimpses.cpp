#include "daemon/readings/glimpses.hpp"

#include <utility>

namespace camtrig {
namespace {

constexpr std::chrono::milliseconds time_between_glimpses(10);

}  // namespace

void Glimpses::add(const FrameReport& frame) {
  const bool has_new_rules =
      std::exchange(settings_number_, frame.settings_number) != frame.settings_number;
  if (has_new_rules) spots_ = {};
  for (std::size_t rule = 0; rule < frame.verdicts.size(); ++rule)
    if (const Verdict& verdict = frame.verdicts[rule]; verdict.is_true)
      spots_[rule] = {verdict.finding.where.region(), frame.stamp.number};
  // A clock may also step back.
  if (!has_new_rules && std::chrono::abs(frame.stamp.time - last_taken_) < time_between_glimpses)
    return;

  last_taken_ = frame.stamp.time;
  Glimpse& glimpse = buffers_[writing_];
  glimpse.frame = frame.stamp.number;
  glimpse.settings_number = frame.settings_number;
  glimpse.spots = spots_;
  for (std::size_t rule = 0; rule < frame.verdicts.size(); ++rule) {
    const std::span<const std::uint32_t> report = frame.verdicts[rule].report;
    glimpse.reports[rule].assign(report.begin(), report.end());
  }
  writing_ = between_.exchange(writing_ | unread) & ~unread;
}

const Glimpse& Glimpses::newest() {
  if ((between_ & unread) != 0) reading_ = between_.exchange(reading_) & ~unread;
  return buffers_[reading_];
}

}  // namespace camtrig
