#include "daemon/cli/rule_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "daemon/counted.hpp"

namespace camtrig::cli {

void RuleSummary::add(const FrameReport& frame) {
  for (std::size_t i = 0; i < frame.rules.size(); ++i) {
    if (i == rules_.size()) {
      rules_.push_back({frame.rules[i].name, frame.rules[i].threshold});
      for (const std::string& name : frame.rules[i].reading_names)
        rules_[i].readings.push_back({name});
    }
    Tally& tally = rules_[i];
    const Verdict& verdict = frame.verdicts[i];
    if (!verdict.judged) continue;
    const auto raise = [&](std::optional<Peak>& peak) {
      if (!peak || verdict.finding.score > peak->score)
        peak = {verdict.finding.score, frame.stamp.number};
    };
    raise(tally.highest);
    if (!verdict.run_start) raise(tally.nearest_miss);
    tally.runs += verdict.run_start == frame.stamp.number;
    for (std::size_t r = 0; r < verdict.readings.size(); ++r) {
      const std::optional<double>& value = verdict.readings[r].value;
      if (!value) continue;
      Span& span = tally.readings[r];
      span.min = std::min(span.min.value_or(*value), *value);
      span.max = std::max(span.max.value_or(*value), *value);
    }
  }
}

Json RuleSummary::json() const {
  const auto peak_json = [](const std::optional<Peak>& peak) {
    return peak ? Json{{"score", peak->score}, {"frame", peak->frame}} : Json();
  };
  Json all = Json::object();
  for (const Tally& tally : rules_) {
    Json& own = all[tally.name] = {{"threshold", tally.threshold},
                                   {"turned_true", tally.runs},
                                   {"highest", peak_json(tally.highest)},
                                   {"nearest_miss", peak_json(tally.nearest_miss)}};
    for (const Span& span : tally.readings)
      own["readings"][span.name] = span.min ? Json{{"min", *span.min}, {"max", *span.max}} : Json();
  }
  return all;
}

std::string RuleSummary::text() const {
  std::string text;
  for (const Tally& tally : rules_) {
    text += fmt::format("  {}: ", tally.name);
    if (!tally.readings.empty()) {
      text += tally.runs > 0 ? fmt::format("outside its limits {}", counted(tally.runs, "time"))
                             : "broke no limit";
      for (const Span& span : tally.readings)
        text += fmt::format(
            "\n    {:<16} {}", span.name,
            span.min ? fmt::format("{:.5g} to {:.5g}", *span.min, *span.max) : "never read");
    } else {
      text += tally.runs > 0 ? fmt::format("turned true {}", counted(tally.runs, "time"))
                             : "never turned true";
      if (const auto& miss = tally.nearest_miss)
        text += fmt::format("; {} score was {:.4g} at frame {}, {:.0f}% of its threshold",
                            tally.runs > 0 ? "otherwise its highest" : "its highest", miss->score,
                            miss->frame, 100 * miss->score / tally.threshold);
    }
    text += '\n';
  }
  return text;
}

}  // namespace camtrig::cli
