#include "capture/inlet.hpp"

namespace camtrig {

Inlet::Inlet(Ring& ring) : ring_(ring), free_(ring.arena.slots()), last_taken_(free_.size() - 1) {
  free_.set();
}

std::optional<Slot> Inlet::take_slot() {
  // While the very next slot is free, there is no need to look at the other thread's queue.
  std::size_t slot = last_taken_ + 1;
  if (slot == free_.size() || !free_[slot]) {
    ring_.freed.consume_all([this](Slot freed) { free_.set(freed); });
    slot = free_.find_next(last_taken_);
    if (slot == decltype(free_)::npos) slot = free_.find_first();
    if (slot == decltype(free_)::npos) return std::nullopt;
  }
  free_.reset(last_taken_ = slot);
  return static_cast<Slot>(slot);
}

std::optional<Slot> Inlet::take_slot(std::chrono::steady_clock::time_point deadline) {
  while (true) {
    if (const auto slot = take_slot()) return slot;
    const auto left = deadline - std::chrono::steady_clock::now();
    if (stop_wanted() || left.count() <= 0) return std::nullopt;
    ring_.source_bell.wait(left);
  }
}

void Inlet::publish(Slot slot, const FrameStamp& stamp) {
  advance_to(stamp);
  ring_.labels[slot] = {latest_, std::exchange(gap_cause_, LossCause::source)};
  ring_.filled.push(slot);
  ring_.published.store(++published_, std::memory_order_relaxed);
  ring_.decider_bell.ring();
}

void Inlet::drop(const FrameStamp& stamp, LossCause cause) {
  advance_to(stamp);
  ring_.count_lost(gap_cause_ = cause, 1);
}

void Inlet::end(std::string error) {
  ring_.ending = {
      {{latest_.number + 1, latest_.time}, gap_cause_}, stop_wanted(), std::move(error)};
  ring_.ended = true;
  ring_.decider_bell.ring();
}

void Inlet::change_link(std::string fault, config::SharedValues device) {
  if (stop_wanted()) return;
  ring_.link = {{{latest_.number + 1, latest_.time}, std::exchange(gap_cause_, LossCause::source)},
                std::move(fault),
                std::move(device)};
  ring_.link_changed = true;
  ring_.decider_bell.ring();
  while (ring_.link_changed && !stop_wanted()) ring_.source_bell.wait();
}

void Inlet::advance_to(FrameStamp stamp) {
  stamp.number += ring_.first_frame;
  if (const auto skipped = stamp.number - latest_.number - 1; skipped > 0)
    ring_.count_lost(LossCause::source, skipped);
  latest_ = stamp;
}

}  // namespace camtrig
