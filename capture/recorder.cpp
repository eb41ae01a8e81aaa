#include "capture/recorder.hpp"

#include <algorithm>

namespace camtrig {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A turn is long enough for the disk, and short enough that slots soon come back.
constexpr std::size_t bytes_per_turn = 8 << 20;
constexpr std::size_t most_frames_per_turn = 4096;
/// The disk stands idle for a moment after a flush, so one that can wait comes only this often.
constexpr std::int64_t turns_per_flush = 8;
/// Syncs that wait together share the file system's commits.
constexpr int most_finishing = 8;
constexpr auto retry_period = 500ms;
constexpr auto longest_back_off = 30'000ms;
constexpr auto retries_at_shutdown = 3s;
constexpr auto slow_after = 2s;

}  // namespace

Recorder::Recorder(Ring& ring, const FrameLayout& layout, std::unique_ptr<Archive> archive,
                   std::function<void(Event)> report)
    : ring_(ring),
      archive_(std::move(archive)),
      report_(std::move(report)),
      frames_per_turn_(
          std::clamp<std::int64_t>(bytes_per_turn / layout.bytes(), 1, most_frames_per_turn)),
      saved_(ring.arena.slots()),
      thread_([this] { run(); }) {}

Recorder::~Recorder() {
  quitting_ = true;
  bell_.ring();
}

std::shared_ptr<Recording> Recorder::begin(const Event& event) {
  auto recording = std::make_shared<Recording>(
      event, std::min<std::size_t>(event.policy->max_length, ring_.arena.slots()));
  if (unfinished_ == 0) kept_up_at_ = Clock::now();
  ++unfinished_;
  const std::lock_guard lock(mutex_);
  return begun_.emplace_back(std::move(recording));
}

bool Recorder::is_behind() const {
  return unfinished_ > 0 && Clock::now() - kept_up_at_.load() > slow_after;
}

void Recorder::run() {
  std::vector<std::shared_ptr<Recording>> open;
  while (!quitting_) {
    {
      const std::lock_guard lock(mutex_);
      open.insert(open.end(), begun_.begin(), begun_.end());
      begun_.clear();
    }
    if (ring_.stop_wanted) give_up_at_ = std::min(give_up_at_, Clock::now() + retries_at_shutdown);
    // Later recordings wait for one that has a backlog: a whole one is worth more than two halves.
    const bool has_backlog =
        std::ranges::any_of(open, [this](const auto& recording) { return advance(*recording); });
    const auto reported =
        std::erase_if(open, [this](const auto& recording) { return report_if_over(*recording); });
    note_progress(has_backlog);
    if (!has_backlog && reported == 0) bell_.wait(open.empty() ? 1h : 100ms);
  }
}

void Recorder::note_progress(bool has_backlog) {
  if (!has_backlog || !crowded_) kept_up_at_ = finishing_ > 0 ? last_finish_ : Clock::now();
}

template <class Action>
void Recorder::attempt(Recording& recording, Action action) {
  const auto fail = [&](const std::exception& error, bool retries) {
    recording.failure_ = error.what();
    // The first retry comes at once, since there may be a second directory.
    const Time next = Clock::now() + (recording.retry_at_ == Time{} ? 0s : retry_period);
    recording.retry_at_ = retries ? next : Time::max();
    recording.appended_ = recording.flushed_ = recording.released_;
  };
  try {
    action();
  } catch (const NothingToSave& error) {
    fail(error, false);
  } catch (const std::exception& error) {
    fail(error, archive_->retries() && Clock::now() < give_up_at_);
  }
}

bool Recorder::advance(Recording& recording) {
  // Read first: once it is closed, an empty queue stays empty.
  const bool closed = recording.closed_;
  recording.take_queued();
  const bool waits =
      recording.is_given_up() ||
      (!recording.failure_.empty() && Clock::now() < std::min(recording.retry_at_, give_up_at_));
  bool has_backlog = false;
  if (!waits && !recording.finisher_.valid()) {
    attempt(recording, [&] {
      has_backlog = write_some(recording);
      if (closed && !has_backlog && finishing_ < most_finishing) start_finishing(recording);
    });
  }

  if (recording.is_given_up()) {
    release(recording, recording.taken());
  } else if (!archive_->retries()) {
    release(recording, recording.appended_);
  } else if (crowded_ || recording.released_ > 0) {
    release(recording, recording.flushed_);
  }
  return has_backlog;
}

bool Recorder::write_some(Recording& recording) {
  const std::int64_t end = recording.taken();
  if (end == 0) return false;
  if (!recording.draft_) {
    recording.draft_ = archive_->begin(recording.opening_);
  } else if (!recording.failure_.empty()) {
    recording.draft_->resume(recording.released_);
  }
  recording.failure_.clear();

  views_.clear();
  while (recording.appended_ < end && std::ssize(views_) < frames_per_turn_) {
    const Slot slot = recording.held_[recording.appended_++ - recording.released_];
    views_.push_back({ring_.stamp(slot), ring_.arena[slot]});
  }
  if (!views_.empty()) recording.draft_->append(views_);

  const bool has_backlog = recording.appended_ < end;
  if (archive_->retries() && is_flush_due(recording, has_backlog)) {
    recording.draft_->flush();
    recording.flushed_ = recording.appended_;
  }
  return has_backlog;
}

bool Recorder::is_flush_due(const Recording& recording, bool has_backlog) const {
  const std::int64_t unflushed = recording.appended_ - recording.flushed_;
  if (!has_backlog && (crowded_ || recording.closed_)) return unflushed > 0;
  // One that is no longer whole in memory had better leave the ring empty, for a stall.
  return (crowded_ || recording.released_ > 0) && unflushed >= turns_per_flush * frames_per_turn_;
}

void Recorder::start_finishing(Recording& recording) {
  std::packaged_task<void()> finish([&recording] {
    if (!recording.draft_) throw NothingToSave("the camera has no frame from around that instant");
    recording.draft_->finish(recording.closing_);
  });
  recording.finished_ = finish.get_future();
  recording.finisher_ =
      std::async(std::launch::async, [this, finish = std::move(finish)]() mutable {
        finish();
        bell_.ring();
      });
  if (finishing_++ == 0) last_finish_ = Clock::now();
}

void Recorder::release(Recording& recording, std::int64_t up_to) {
  if (recording.released_ == up_to) return;
  for (; recording.released_ < up_to; ++recording.released_, recording.held_.pop_front()) {
    while (!saved_.push(recording.held_.front())) {
      ring_.decider_bell.ring();
      std::this_thread::yield();
    }
  }
  ring_.decider_bell.ring();
}

bool Recorder::report_if_over(Recording& recording) {
  bool is_saved = false;
  if (recording.finisher_.valid()) {
    if (recording.finished_.wait_for(0s) != std::future_status::ready) return false;
    recording.finisher_.get();
    --finishing_;
    last_finish_ = Clock::now();
    attempt(recording, [&] { recording.finished_.get(); });
    is_saved = recording.failure_.empty();
    // A disk that takes every frame and fails only at the end is not worn out with them.
    if (!is_saved && !recording.is_given_up())
      recording.retry_at_ +=
          std::min(recording.failed_finishes_++ * retry_period, longest_back_off);
  }
  if (!is_saved && !(recording.is_given_up() && recording.closed_)) return false;
  recording.take_queued();
  release(recording, recording.taken());
  recording.draft_.reset();
  recording.closing_.unsaved_because = recording.failure_;
  report_(std::move(recording.closing_));
  --unfinished_;
  ring_.decider_bell.ring();
  return true;
}

}  // namespace camtrig
