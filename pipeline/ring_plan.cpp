#include "pipeline/ring_plan.hpp"

#include <algorithm>
#include <limits>

namespace camtrig {
namespace {

constexpr std::int64_t least_headroom = 4;
constexpr std::int64_t most_slots = 100'000'000;
/// Its label, holds and places in queues.
constexpr std::int64_t bookkeeping_per_slot = 80;

std::int64_t slot_bytes(const RingUse& use) {
  return static_cast<std::int64_t>(Arena::slot_bytes(use.source.layout));
}

std::int64_t least_history(const Tuning& tuning, const RingUse& use) {
  return use.saves ? tuning.policy->pre + 1 + tuning.lag : 0;
}

/// A source that waits lets a recording stream through, so it reserves none.
std::int64_t event_slots(const Tuning& tuning, const RingUse& use) {
  return use.saves && use.source.live ? tuning.event_frames() : 0;
}

std::int64_t usual_headroom(const RingUse& use) {
  constexpr std::int64_t megabyte = 1 << 20;
  // Live, it rides out a stall of the analysis. Otherwise it only keeps the analyser fed, and on
  // the CPU is best small enough to stay in the cache.
  const std::int64_t frames =
      use.source.live ? std::max<std::int64_t>(config::seconds(0.1).frames(use.source.fps), 256)
                      : 4096;
  const std::int64_t offline = use.on_gpu ? 64 : 12;
  const std::int64_t bytes = (use.source.live ? 256 : offline) * megabyte;
  return std::max(std::min(frames, bytes / slot_bytes(use)), least_headroom);
}

/// Enough that the GPU never waits for a backup of its backgrounds.
std::int64_t usual_replay(const RingUse& use) {
  if (!use.on_gpu) return 0;
  return use.source.live ? usual_headroom(use) : 2 * usual_headroom(use);
}

/// Besides the history, the replay takes up to half of the `spare` slots that two events leave.
/// Only in a tight ring does it take from the headroom.
void share_replay(RingShares& shares, std::int64_t history, std::int64_t spare,
                  const RingUse& use) {
  // The CPU is through so many in a moment.
  const std::int64_t most = std::clamp<std::int64_t>((512 << 20) / slot_bytes(use), 16, 16384);
  const std::int64_t from_budget = std::clamp<std::int64_t>(most - history, 0, spare / 2);
  const std::int64_t from_headroom =
      std::max<std::int64_t>(shares.headroom / 4 - history - from_budget, 0);
  shares.replay = std::min(history + from_budget + from_headroom, most);
  shares.headroom -= from_headroom;
  shares.budget -= from_budget;
}

std::string describe(std::int64_t slots, const RingUse& use) {
  return fmt::format("{} frames ({})", slots,
                     config::size_text(static_cast<double>(slots) * slot_bytes(use)));
}

}  // namespace

Slot ring_size(const CameraSettings& settings, const Tuning& tuning, const RingUse& use,
               std::int64_t memory) {
  const std::int64_t history = least_history(tuning, use);
  const std::int64_t event = event_slots(tuning, use);
  const std::int64_t least = history + event + least_headroom;
  // However short events are, they need some time to reach the disk.
  const std::int64_t backlog = event > 0 ? usual_headroom(use) : 0;
  const std::int64_t decided = use.saves ? tuning.history : 0;
  const std::int64_t spare = 2 * std::max<std::int64_t>(usual_replay(use) - decided, 0);
  const std::int64_t usual = std::max(
      3 * (event - 1), decided + std::max(backlog, 2 * event + spare) + usual_headroom(use));
  const std::int64_t most =
      std::min(memory / 10 * 9 / (slot_bytes(use) + bookkeeping_per_slot), most_slots);
  const std::string key = settings.prefix() + "ring";

  if (least > most)
    throw UsageError(
        "{0}pre = {1} and {0}post = {2} need a ring of {3}, and only {4} fit in memory: "
        "shorten them, or use smaller frames",
        settings.prefix(), settings.pre.text(), settings.post.text(), describe(least, use),
        describe(most, use));
  std::int64_t slots = std::min(usual, std::max(least, most / 4 * 3));
  if (settings.ring) {
    const std::int64_t given = settings.ring->frames(use.source.fps, slot_bytes(use));
    if (given > most)
      throw config::refusal(key, settings.ring->text(),
                            "a ring of {} does not fit in memory: use at most {}",
                            describe(given, use), describe(most, use));
    if (given < least)
      throw config::refusal(
          key, settings.ring->text(),
          "a ring of {} is too small for pre = {} and post = {}{}: use at least {}",
          describe(given, use), settings.pre.text(), settings.post.text(),
          tuning.lag > 0 ? fmt::format(" with lag = {} frames", tuning.lag - 1) : "",
          describe(least, use));
    slots = use.source.live ? given : std::min(given, usual);
  }

  return static_cast<Slot>(slots);
}

bool has_room_for_two(Slot slots, const Tuning& tuning, const RingUse& use) {
  return slots >= least_history(tuning, use) + 2 * event_slots(tuning, use) + 2 * least_headroom;
}

RingShares share_ring(Slot slots, const Tuning& tuning, const RingUse& use) {
  const std::int64_t event = event_slots(tuning, use);
  const std::int64_t spare = slots - least_history(tuning, use) - event;
  if (spare < least_headroom)
    throw UsageError(
        "pre = {} and post = {} frames need a ring of {}, and the one in use has {}: shorten them, "
        "or raise `ring`",
        tuning.policy->pre, tuning.policy->post, describe(slots - spare + least_headroom, use),
        describe(slots, use));
  // In a tight ring a second event comes before full headroom, but not before all of it.
  const std::int64_t headroom =
      std::min(std::max({spare - event, spare / 4, least_headroom}), usual_headroom(use));
  const std::int64_t history =
      use.saves ? std::min(tuning.history, slots - headroom - event) : tuning.history;
  RingShares shares{
      history, headroom,
      use.source.live ? slots - headroom - history : std::numeric_limits<std::int64_t>::max()};
  const std::int64_t with_pixels = use.saves ? history : 0;
  if (use.on_gpu)
    share_replay(shares, with_pixels,
                 std::max<std::int64_t>(slots - headroom - with_pixels - 2 * event, 0), use);
  return shares;
}

}  // namespace camtrig
