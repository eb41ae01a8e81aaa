#include "pipeline/group.hpp"

#include <algorithm>

namespace camtrig {

void Group::enrol(Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  members_.push_back(&inbox);
}

void Group::withdraw(Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  std::erase(members_, &inbox);
}

std::shared_ptr<const Happening> Group::report(Sighting sighting) {
  for (Cause& cause : sighting.causes) {
    cause.camera = sighting.camera;
    cause.where = {};  // It means nothing in another camera's frame.
  }
  const std::lock_guard lock(mutex_);
  auto happening = name_.empty() ? nullptr : identify(sighting);
  for (Inbox* member : members_) {
    if (member == sighting.witness) continue;
    if (member->stands_in_ && std::ranges::count(members_, member->camera_, &Inbox::camera_) > 1)
      continue;
    member->summonses_.push_back({sighting.instant, sighting.causes, happening});
    member->filled_ = true;
  }
  return happening;
}

void Group::collect(Inbox& inbox, std::vector<Summons>& into) {
  if (!inbox.filled_) return;
  const std::lock_guard lock(mutex_);
  std::ranges::move(inbox.summonses_, std::back_inserter(into));
  inbox.summonses_.clear();
  inbox.filled_ = false;
}

std::shared_ptr<const Happening> Group::identify(const Sighting& sighting) {
  constexpr std::size_t most_remembered = 256;
  const std::pair witness(sighting.camera, sighting.witness);
  Known* same = nullptr;
  std::chrono::nanoseconds nearest = sighting.tolerance;
  for (Known& known : recent_) {
    const auto distance = abs(known.happening->instant - sighting.instant);
    if (distance > nearest || known.witnesses.contains(witness)) continue;
    nearest = distance;
    same = &known;
  }
  if (same == nullptr) {
    if (recent_.size() == most_remembered) recent_.pop_front();
    same = &recent_.emplace_back(
        std::make_shared<Happening>(Happening{name_, sighting.camera, sighting.instant}));
  }
  same->witnesses.insert(witness);
  return same->happening;
}

}  // namespace camtrig
