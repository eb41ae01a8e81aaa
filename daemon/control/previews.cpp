#include "daemon/control/previews.hpp"

#include <algorithm>
#include <cmath>

namespace camtrig::control {
namespace {

constexpr std::chrono::milliseconds least_time_shared(25);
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
      const auto sums = report.subspan(grid.first_sum(column, row));
      const double total = sums[CellGrid::low_bytes] + 256.0 * sums[CellGrid::high_bytes];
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

void add_background(std::vector<std::byte> block, const HistogramSettings& settings,
                    v1::Histogram& histogram) {
  Carver carver(block.data());
  const HistogramBackground past(carver, settings.bins);
  if (block.size() < carver.used() || past.epoch->learnt == 0) return;
  for (int bin = 0; bin < settings.bins; ++bin) {
    const double deviation = std::sqrt(std::max(past.variance[bin], past.mean[bin]));
    histogram.add_background(past.mean[bin]);
    histogram.add_tolerance(
        static_cast<float>(std::max<double>(settings.sigmas * deviation, settings.min_pixels)));
  }
}

}  // namespace

const Previews::Shared& Previews::recent(const Camera& camera) {
  Shared& shared = by_camera_[camera.name()];
  const Clock::time_point start = Clock::now();
  Pipeline* pipeline = camera.pipeline();
  if (start < shared.expiry && pipeline != nullptr &&
      pipeline->facts().source.layout == shared.frame->layout)
    return shared;

  const Glimpse& glimpse = camera.meters().glimpse();
  std::shared_ptr<const FrameCopy> frame = copy_frame(camera, glimpse.frame);
  // With a short `pre`, the frame that the glimpse is of may be gone.
  shared.frame = frame ? std::move(frame) : require_newest_frame(camera);
  shared.sightings = std::make_shared<v1::Preview>(sightings_in(glimpse, *pipeline));
  shared.expiry = start + std::max<Clock::duration>(least_time_shared,
                                                    rest_per_copying_time * (Clock::now() - start));
  return shared;
}

Work Previews::preview(const Camera& camera) {
  return [shared = recent(camera)](const v1::Request& request, v1::Reply& reply) {
    v1::Preview& preview = *reply.mutable_preview() = *shared.sightings;
    *preview.mutable_picture() = picture_message(*shared.frame, request.preview());
  };
}

Work Previews::histogram(const Camera& camera, const std::string& rule_name) {
  const std::shared_ptr<const FrameCopy> frame = recent(camera).frame;
  const std::span<const Rule> rules = camera.pipeline()->rules();
  const auto rule = std::ranges::find(rules, rule_name, &Rule::name);
  if (rule == rules.end() || !rule->work)
    throw Refusal(v1::Error::NOT_FOUND, "camera {} has no enabled rule {:?} that looks at pixels",
                  camera.name(), rule_name.substr(0, 200));

  Measure measure{.region = rule->region, .bins = usual_bins};
  v1::Histogram background;
  const auto given = std::ranges::find(camera.settings().rules, rule_name, &RuleSettings::name);
  if (const auto* settings = std::get_if<HistogramSettings>(&given->kind)) {
    measure.bins = settings->bins;
    add_background(camera.pipeline()->background(rule - rules.begin()), *settings, background);
  }
  return [frame, measure, background, mask = rule->mask](const v1::Request&, v1::Reply& reply) {
    *reply.mutable_histogram() = histogram_message(*frame, measure, mask);
    reply.mutable_histogram()->MergeFrom(background);
  };
}

}  // namespace camtrig::control
