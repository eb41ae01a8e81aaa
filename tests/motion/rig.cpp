#include "tests/motion/rig.hpp"

#include <algorithm>

#include "capture/sim/simulator.hpp"
#include "trigger/cpu/cpu_analyser.hpp"
#include "trigger/rules/rule_settings.hpp"

namespace camtrig::test {

std::int64_t epoch_frames(double fps) {
  return std::max<std::int64_t>(32, config::seconds(0.1).frames(fps));
}

Rig::Rig(const FrameLayout& layout, double fps, const RigOptions& options, Slot slots)
    : frame_bytes_(layout.bytes()),
      arena_(layout, slots),
      trigger_(make_rules({{.name = "motion",
                            .kind = options.motion,
                            .region = options.region,
                            .ignore = options.ignore}},
                          layout, fps, "rule."),
               {options.learn.value_or(epoch_frames(fps)), epoch_frames(fps)}),
      analyser_(make_cpu_analyser(arena_, analysis_for(layout, trigger_.rules()), options.threads,
                                  options.batch)) {}

int Rig::room() const {
  return std::min<std::int64_t>(analyser_->room(), trigger_.frames_to_epoch_end());
}

std::span<const Finding> Rig::judge(std::span<const Slot> slots) {
  analyser_->submit(slots, trigger_.schedule(static_cast<int>(slots.size())));
  const Results results = *analyser_->collect();
  findings_.clear();
  for (int i = 0; i < results.frames; ++i, ++next_) {
    const Verdict& verdict = trigger_.judge(next_, results, i)[0];
    findings_.push_back(verdict.finding);
    if (verdict.run_start == next_) events_.push_back(next_);
  }
  return findings_;
}

Watched watch(FrameReader& clip, const RigOptions& options) {
  Rig rig(clip.info().layout, *clip.info().fps, options, options.batch);
  Watched watched;
  for (bool more = true; more;) {
    std::vector<Slot> slots;
    for (Slot slot = 0; more && std::cmp_less(slot, rig.room()); ++slot) {
      more = clip.read(rig.pixels(slot)).has_value();
      if (more) slots.push_back(slot);
    }
    if (!slots.empty()) std::ranges::copy(rig.judge(slots), std::back_inserter(watched.findings));
  }
  watched.events = rig.events();
  return watched;
}

Watched watch(const Scene& scene, const RigOptions& options) {
  Simulator simulator(scene);
  return watch(simulator, options);
}

}  // namespace camtrig::test
