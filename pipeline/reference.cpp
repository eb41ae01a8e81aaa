#include "pipeline/reference.hpp"

#include "config/schema.hpp"
#include "formats/frame_reader.hpp"
#include "trigger/cpu/cpu_analyser.hpp"
#include "trigger/trigger.hpp"

namespace camtrig {

void load_reference(Rule& rule, const FrameLayout& camera, const std::string& key) try {
  constexpr std::size_t most_frames = 64;
  const std::unique_ptr<FrameReader> clip = open_reader(*rule.reference);
  const FrameLayout layout = clip->info().layout;
  if (layout.whole() != camera.whole() || layout.bits != camera.bits)
    throw Error("it is {}x{} at {} bit; use one like the camera's frames, {}x{} at {} bit",
                layout.width, layout.height, layout.bits, camera.width, camera.height, camera.bits);

  const Arena arena(layout, 1);
  const Analysis analysis = analysis_for(layout, {&rule, 1});
  const auto analyser = make_cpu_analyser(arena, analysis, 1, 1);
  const Slot slot = 0;
  while (rule.reference_reports.size() < most_frames && clip->read({arena[slot], layout.bytes()})) {
    analyser->submit({&slot, 1}, {});
    const std::uint32_t* report = analyser->collect()->reports;
    rule.reference_reports.emplace_back(report, report + analysis.report_size);
  }
} catch (const Error& error) {
  throw config::refusal(key, rule.reference->string(), "{}", error.what());
}

}  // namespace camtrig
