#include "processing/image/tables.hpp"

namespace camtrig::image {
namespace {

constexpr auto components_ending = "_components.csv";
constexpr auto extremes_ending = "_minmax.csv";

template <class Kind>
bool has(const Chain& chain) {
  return std::ranges::any_of(chain,
                             [](const auto& each) { return std::holds_alternative<Kind>(each); });
}

}  // namespace

std::vector<stage::Path> Tables::paths(const Chain& chain, const stage::Path& output) {
  std::vector<stage::Path> paths;
  if (has<Components>(chain)) paths.push_back(stage::beside(output, components_ending));
  if (has<MinMax>(chain)) paths.push_back(stage::beside(output, extremes_ending));
  return paths;
}

Tables::Tables(const Chain& chain, const stage::Path& output, int width) : width_(width) {
  if (has<Components>(chain))
    components_.emplace(stage::beside(output, components_ending))
        .print("frame,x,y,width,height,area,centre_x,centre_y\n");
  if (has<MinMax>(chain))
    extremes_.emplace(stage::beside(output, extremes_ending))
        .print("frame,min,min_x,min_y,max,max_x,max_y\n");
}

void Tables::add(FrameNumber frame, const Findings& findings) {
  component_count_ += std::ssize(findings.components);
  for (const Component& each : findings.components) {
    const int top = each.first / width_;
    components_->print("{},{},{},{},{},{},{:.3f},{:.3f}\n", frame, each.left, top,
                       each.right - each.left + 1, each.bottom - top + 1, each.area,
                       static_cast<double>(each.sum_x) / each.area,
                       static_cast<double>(each.sum_y) / each.area);
  }
  if (!findings.extremes) return;
  const auto [min, min_place, max, max_place] = *findings.extremes;
  extremes_->print("{},{},{},{},{},{},{}\n", frame, min, min_place % width_, min_place / width_,
                   max, max_place % width_, max_place / width_);
  if (min < least_.level) least_ = {min, frame, min_place};
  if (max > most_.level) most_ = {max, frame, max_place};
}

void Tables::finish(const stage::Run& run) {
  if (components_) {
    components_->flush();
    run.report("components", component_count_);
  }
  if (extremes_) {
    extremes_->flush();
    report(run, "min", least_);
    report(run, "max", most_);
  }
}

void Tables::report(const stage::Run& run, const std::string& key, const Record& record) const {
  run.report(key, record.level);
  run.report(key + "_frame", record.frame);
  run.report(key + "_x", std::int64_t{record.place % width_});
  run.report(key + "_y", std::int64_t{record.place / width_});
}

}  // namespace camtrig::image
