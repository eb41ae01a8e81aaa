#include "capture/recorder.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// A recording's turn is long enough for the disk, and short enough that slots soon come back.
constexpr std::size_t bytes_per_turn = 8 << 20;
constexpr std::size_t most_frames_per_turn = 4096;

/// A recording that fails goes on releasing its frames, so it costs no other event.
template <class Action>
void attempt(std::string& failure, Action action) {
  if (!failure.empty()) return;
  try {
    action();
  } catch (const std::exception& error) {
    failure = error.what();
  }
}

}  // namespace

Recorder::Recorder(Ring& ring, const FrameLayout& layout, std::unique_ptr<Archive> archive,
                   std::function<void(Event)> report)
    : ring_(ring),
      archive_(std::move(archive)),
      report_(std::move(report)),
      turn_(std::clamp<std::size_t>(bytes_per_turn / layout.bytes(), 1, most_frames_per_turn)),
      views_(turn_.size()),
      saved_(ring.arena.slots()),
      thread_([this] { run(); }) {}

Recorder::~Recorder() {
  quitting_ = true;
  bell_.ring();
}

std::shared_ptr<Recording> Recorder::begin(const Event& event) {
  auto recording = std::make_shared<Recording>(
      event, std::min<std::size_t>(event.policy->max_length, ring_.arena.slots()));
  ++unfinished_;
  const std::lock_guard lock(mutex_);
  return begun_.emplace_back(std::move(recording));
}

void Recorder::run() {
  std::vector<std::shared_ptr<Recording>> open;
  while (!quitting_) {
    {
      const std::lock_guard lock(mutex_);
      open.insert(open.end(), begun_.begin(), begun_.end());
      begun_.clear();
    }
    bool wrote = false;
    std::erase_if(open, [&](const std::shared_ptr<Recording>& recording) {
      // Read first: once it is closed, an empty queue stays empty.
      const bool closed = recording->closed_;
      wrote |= write_some(*recording);
      if (!closed || recording->slots_.read_available() > 0) return false;
      finish(*recording);
      return true;
    });
    if (!wrote) bell_.wait();
  }
}

bool Recorder::write_some(Recording& recording) {
  const std::size_t count = recording.slots_.pop(turn_.data(), turn_.size());
  if (count == 0) return false;
  for (std::size_t i = 0; i < count; ++i)
    views_[i] = {ring_.stamp(turn_[i]), ring_.arena[turn_[i]]};
  attempt(recording.failure_, [&] {
    if (!recording.draft_) recording.draft_ = archive_->begin(recording.opening_);
    recording.draft_->append(std::span(views_).first(count));
  });
  for (std::size_t sent = 0; sent < count; std::this_thread::yield()) {
    sent += saved_.push(&turn_[sent], count - sent);
    ring_.decider_bell.ring();
  }
  return true;
}

void Recorder::finish(Recording& recording) {
  Event& event = recording.closing_;
  attempt(recording.failure_, [&] {
    if (!recording.draft_) throw Error("the camera has no frame from around that instant");
    recording.draft_->finish(event);
  });
  recording.draft_.reset();
  event.unsaved_because = recording.failure_;
  report_(std::move(event));
  --unfinished_;
  ring_.decider_bell.ring();
}

}  // namespace camtrig
