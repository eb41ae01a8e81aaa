#include "trigger/monitors/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace camtrig {

void LimitSettings::declare(const config::Section& section) {
  for (const ReadingSpec& spec : specs_) {
    Limit& limit = of(spec.name);
    const config::Section own = section.under("limit").under(spec.name);
    const auto range = config::number(spec.lowest, spec.highest);
    own.add("min", limit.min, range, fmt::format("Lower limit on the {}.", spec.meaning));
    own.add("max", limit.max, range, fmt::format("Upper limit on `{}`.", spec.name));
    own.add("hysteresis", limit.hysteresis, config::number(0, spec.highest),
            fmt::format("How far back inside its limits `{}` must come. Default: {}.", spec.name,
                        spec.hysteresis));
  }
}

void LimitSettings::check(const std::string& key, std::size_t readings, const char* lacking) const {
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    const Limit& limit = limits_[i];
    const std::string own = fmt::format("{}.limit.{}", key, specs_[i].name);
    if (i >= readings && (limit.min || limit.max))
      throw UsageError("{} needs {}.{} to be set", own, key, lacking);
    if (limit.min && limit.max && *limit.min > *limit.max)
      throw config::refusal(own + ".min", fmt::to_string(*limit.min),
                            "nothing lies between it and max, so use at most {}", *limit.max);
  }
}

LimitSettings::Limit& LimitSettings::of(std::string_view reading) {
  return limits_.at(std::ranges::find(specs_, reading, &ReadingSpec::name) - specs_.begin());
}

std::vector<std::string> LimitSettings::names(std::size_t readings) const {
  std::vector<std::string> all;
  for (const ReadingSpec& spec : specs_.first(readings)) all.emplace_back(spec.name);
  return all;
}

Monitor::Monitor(const LimitSettings& limits, std::size_t readings)
    : readings_(limits.specs().size()), shown_(readings) {
  for (std::size_t i = 0; i < readings; ++i) {
    const ReadingSpec& spec = limits.specs()[i];
    const LimitSettings::Limit& limit = limits[i];
    if (!limit.min && !limit.max) continue;
    const double min = limit.min.value_or(spec.lowest);
    const double max = limit.max.value_or(spec.highest);
    // However narrow the limits, there is room to come back to.
    const double margin = std::min(limit.hysteresis.value_or(spec.hysteresis), (max - min) / 4);
    const auto unlimited = std::numeric_limits<double>::infinity();
    watches_.push_back({i, spec.name, limit.min.value_or(-unlimited), limit.max.value_or(unlimited),
                        min > spec.lowest ? min + margin : -unlimited,
                        max < spec.highest ? max - margin : unlimited});
  }
}

void Monitor::judge(const Hearing& hearing, Verdict& verdict) {
  std::ranges::fill(readings_, Reading{});
  read(hearing, verdict, readings_);
  verdict.readings = std::span(readings_).first(shown_);
  for (Watch& watch : watches_) {
    const auto& [value, pending] = readings_[watch.reading];
    if (!pending)
      watch.broken = !value || *value < (watch.broken ? watch.clear_min : watch.min) ||
                     *value > (watch.broken ? watch.clear_max : watch.max);
    verdict.finding.hits += watch.broken;
  }
  verdict.finding.score = as_float(verdict.finding.hits);
  verdict.finding.is_true = verdict.finding.hits > 0;
}

std::string Monitor::explain(const Verdict& /*verdict*/) const {
  std::vector<std::string> reasons;
  for (const Watch& watch : watches_) {
    if (!watch.broken) continue;
    const std::optional<double>& value = readings_[watch.reading].value;
    const bool low = value < std::max(watch.min, watch.clear_min);
    reasons.push_back(value ? fmt::format("{} is {:.5g}, {} its limit of {:g}", watch.name, *value,
                                          low ? "under" : "over", low ? watch.min : watch.max)
                            : fmt::format("{} cannot be read", watch.name));
  }
  return fmt::to_string(fmt::join(reasons, "; "));
}

void Monitor::inherit(const Judge& old) {
  for (const Watch& before : dynamic_cast<const Monitor&>(old).watches_)
    for (Watch& watch : watches_)
      if (watch.reading == before.reading) watch.broken = before.broken;
}

}  // namespace camtrig
