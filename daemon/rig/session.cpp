#include "daemon/rig/session.hpp"

#include <algorithm>

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_silence = 5s;

bool is_last(const Notice& notice) {
  const auto* change = std::get_if<StateChange>(&notice);
  return change != nullptr && is_final(change->state);
}

}  // namespace

Session::Session(const CameraSettings& settings, std::unique_ptr<Source> source,
                 PipelineOptions options)
    : camera_(settings.name), pipeline_(settings, std::move(source), std::move(options)) {}

std::vector<Notice> Session::take_notices() {
  // In this order: an errand may open an event, which is posted before it counts as finished.
  const bool errands_are_over = errands_are_over_;
  const Status now = pipeline_.status();
  std::vector<Notice> notices = pipeline_.take_notices(0ms);
  has_ended_ |= std::ranges::any_of(notices, is_last);
  is_at_rest_ = errands_are_over && has_ended_ && now.unfinished_events == 0;

  const bool was_hung = is_hung();
  note_heartbeat(now.heartbeat);
  if (is_hung() != was_hung && !is_final(now.state))
    notices.emplace(notices.begin(), was_hung ? StateChange{now.state, now.next_frame, now.detail}
                                              : StateChange{State::hung, now.next_frame});
  return notices;
}

void Session::note_heartbeat(std::int64_t heartbeat) {
  const Clock::time_point now = Clock::now();
  // Time in which this thread did not run either, as after Ctrl-Z, hardly counts.
  silence_ += std::min<Clock::duration>(now - std::exchange(last_look_, now), 1s);
  if (std::exchange(heartbeat_, heartbeat) != heartbeat) silence_ = {};
}

bool Session::is_hung() const { return silence_ > longest_silence; }

Status Session::status() const {
  Status status = pipeline_.status();
  if (is_hung()) status.state = State::hung;
  return status;
}

void Session::stop() {
  pipeline_.stop();
  errands_.post([this] { errands_are_over_ = true; });
}

}  // namespace camtrig
