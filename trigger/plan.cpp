#include "trigger/plan.hpp"

#include "core/error.hpp"

namespace camtrig {

Plan make_plan(const FrameLayout& layout, std::span<const Measure> measures) {
  if (measures.size() > max_measures)
    throw UsageError("{} rules are too many: a camera takes {}", measures.size(), max_measures);
  Plan plan{.layout = layout, .measure_count = static_cast<int>(measures.size())};
  std::ranges::copy(measures, plan.table.begin());

  const auto place = [&](bool counters) {
    for (Measure& measure : std::span(plan.table).first(measures.size())) {
      if (measure.is_counters() != counters) continue;
      measure.offset = plan.size;
      plan.size += measure.size();
      plan.bounds = hull(plan.bounds, measure.region);
    }
  };
  place(true);
  plan.counters = plan.size;
  place(false);
  return plan;
}

}  // namespace camtrig
