#include "daemon/control/previews.hpp"

#include <algorithm>
#include <cmath>

namespace camtrig::control {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration least_time_shared = std::chrono::milliseconds(25);
/// A copy may also have waited for a camera that hung.
constexpr Clock::duration most_time_shared = std::chrono::seconds(2);
constexpr int rest_per_copying_time = 10;

void put(const Region& region, google::protobuf::RepeatedField<std::int32_t>& numbers) {
  if (region.empty()) return;
  for (const int number : {region.x, region.y, region.width, region.height}) numbers.Add(number);
}

void add_cells(const Rule& rule, std::span<const std::uint32_t> report, v1::Sighting& sighting) {
  const CellGrid grid = rule.work->measure.grid();
  sighting.set_columns(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const double total = CellGrid::total(&report[grid.first_sum(column, row)]);
      const auto pixels =
          static_cast<double>(unmasked_pixels(rule.region, rule.mask, grid.cell(column, row)));
      sighting.add_cells(pixels > 0 ? static_cast<float>(total / pixels) : NAN);
    }
  }
}

void add_line(const Rule& rule, std::span<const std::uint32_t> report, v1::Sighting& sighting) {
  for (int profile = 0; profile < rule.profiles.end - rule.profiles.begin; ++profile) {
    const LinePoint point = LaserReporter::point_in(report.data(), profile);
    sighting.add_line(
        point.width > 0 ? static_cast<float>(point.position) / LinePoint::steps_per_pixel : NAN);
  }
}

v1::Preview sightings_in(const Glimpse& glimpse, const Pipeline& pipeline) {
  // New settings may not have judged a frame yet.
  const bool is_current = glimpse.settings_number == pipeline.policy()->settings_number;
  const std::span<const Rule> rules = pipeline.rules();
  v1::Preview preview;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Rule& rule = rules[i];
    if (!rule.work) continue;
    v1::Sighting& sighting = *preview.add_sightings();
    sighting.set_rule(rule.name);
    put(rule.region, *sighting.mutable_region());
    if (!is_current) continue;
    put(glimpse.spots[i].where, *sighting.mutable_where());
    sighting.set_where_frame(glimpse.spots[i].frame);
    if (rule.work->measure.kind == MeasureKind::cell_sums)
      add_cells(rule, glimpse.reports[i], sighting);
    add_line(rule, glimpse.reports[i], sighting);
  }
  return preview;
}

void add_background(std::vector<std::byte> block, const HistogramScorer& scorer,
                    v1::Histogram& histogram) {
  Carver carver(block.data());
  const HistogramBackground past = scorer.carve(carver);
  if (block.size() < carver.used() || past.epoch->learnt == 0) return;
  for (int bin = 0; bin < scorer.bins; ++bin) {
    histogram.add_background(past.mean[bin]);
    histogram.add_tolerance(std::sqrt(scorer.squared_limit(past, bin)));
  }
}

}  // namespace

std::function<const Previews::Shared&()> Previews::recent(const Camera& camera) {
  Session& session = camera.session();
  const Glimpse& glimpse = camera.meters().glimpse();
  std::shared_ptr<Shared>& shared = by_camera_[camera.name()];
  if (!shared) shared = std::make_shared<Shared>();
  return [&session, shared, latest = glimpse.frame,
          sightings = sightings_in(glimpse, session.pipeline())]() -> const Shared& {
    const Clock::time_point start = Clock::now();
    if (start < shared->expiry && shared->frame->layout == session.pipeline().facts().source.layout)
      return *shared;
    std::shared_ptr<const FrameCopy> frame = copy_frame(session, latest);
    // With a short `pre`, the frame that the glimpse is of may be gone.
    if (!frame) frame = require_newest_frame(session);
    const Clock::duration rest = rest_per_copying_time * (Clock::now() - start);
    return *shared = {frame, sightings,
                      start + std::clamp(rest, least_time_shared, most_time_shared)};
  };
}

Work Previews::preview(const Camera& camera) {
  return [look = recent(camera)](const v1::Request& request, v1::Reply& reply) {
    const Shared& shared = look();
    v1::Preview& preview = *reply.mutable_preview() = shared.sightings;
    *preview.mutable_picture() = picture_message(*shared.frame, request.preview());
  };
}

Work Previews::histogram(const Camera& camera, const std::string& rule_name) {
  Pipeline& pipeline = camera.session().pipeline();
  const std::span<const Rule> rules = pipeline.rules();
  const auto rule = std::ranges::find(rules, rule_name, &Rule::name);
  if (rule == rules.end() || !rule->work)
    throw Refusal(v1::Error::NOT_FOUND, "camera {} has no enabled rule {:?} that looks at pixels",
                  camera.name(), rule_name.substr(0, 200));

  const auto* scorer = rule->work->scorer.as<HistogramScorer>();
  const Measure measure{.region = rule->region,
                        .bins = scorer != nullptr ? rule->work->measure.bins : usual_bins};
  Work count = [look = recent(camera), measure, mask = rule->mask](const v1::Request&,
                                                                   v1::Reply& reply) {
    *reply.mutable_histogram() = histogram_message(*look().frame, measure, mask);
  };
  if (scorer == nullptr) return count;
  return [count, scorer = *scorer, background = pipeline.background(rule - rules.begin()).share()](
             const v1::Request& request, v1::Reply& reply) {
    count(request, reply);
    add_background(background.get(), scorer, *reply.mutable_histogram());
  };
}

}  // namespace camtrig::control
