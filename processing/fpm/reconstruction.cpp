#include "processing/fpm/reconstruction.hpp"

#include <algorithm>
#include <utility>

#include "core/memory.hpp"
#include "formats/raw_bytes.hpp"
#include "processing/fpm/model/plausibility.hpp"
#include "processing/fpm/output/fingerprint.hpp"
#include "processing/fpm/output/report.hpp"
#include "processing/fpm/search/findings.hpp"
#include "processing/parallel/parallel.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::fpm {
namespace {

constexpr int usual_tile = 128;
constexpr int widest_free_border = 8;
constexpr int largest_lone_tile = 256;
/// The CPU solves far slower than a disk reads, so it gains nothing from holding more.
constexpr std::int64_t held_for_cpu = 256 << 20;

std::uint64_t fingerprint_of(const View& view, const Settings& settings) {
  const Experiment& experiment = view.experiment();
  std::uint64_t print =
      fingerprint(bytes_of(experiment.optics), fingerprint(std::as_bytes(view.frames())));
  for (const Shot& shot : experiment.shots)
    print = fingerprint(bytes_of(std::array{shot.led_mm.x, shot.led_mm.y, shot.dark, shot.gain}),
                        print);
  return fingerprint(std::as_bytes(std::span<const char>(settings.common_text())), print);
}

/// What the objective does not pass is left over from the first guess.
void clear_beyond_rim(const Shape& shape, Field& pupil) {
  for (int i = 0; i < std::ssize(pupil); ++i)
    if (Tile<float>::support(shape, {}, i % shape.pupil.width, i / shape.pupil.width) == 0)
      pupil[i] = {};
}

}  // namespace

Tiling tiling_for(const Settings& settings, Size frame) {
  const Region whole{0, 0, frame.width, frame.height};
  const Region field = settings.crop.value_or(whole);
  if (intersection(field, whole) != field)
    throw config::refusal(
        "crop", fmt::format("[{}, {}, {}, {}]", field.x, field.y, field.width, field.height),
        "it must lie within the frames of {}x{}", frame.width, frame.height);
  const bool is_small = std::max(field.width, field.height) <= largest_lone_tile;
  const int side = settings.tile.value_or(is_small ? largest_lone_tile : usual_tile);
  const int overlap = settings.overlap.value_or(side / 4);
  if (overlap > side * 3 / 4)
    throw config::refusal("overlap", std::to_string(overlap), "tiles of {} can share up to {}",
                          side, side * 3 / 4);
  // Two tiles that lie almost on each other could not cover for each other's edges.
  const auto fitted = [&](int length) { return length < side * 5 / 4 ? length : side; };
  return {field, {fitted(field.width), fitted(field.height)}, overlap};
}

struct Reconstruction::Batch {
  int first = 0;  ///< Among this run's tiles.
  std::vector<std::vector<std::uint16_t>> buffers;
  std::vector<Problem> problems;
  std::vector<SolvedTile> tiles;
};

Reconstruction::Reconstruction(const Settings& settings, const Engine& engine, Stack& stack,
                               const std::filesystem::path& scratch, Remarks& remarks)
    : settings_(settings),
      engine_(engine),
      stack_(stack),
      remarks_(remarks),
      experiment_{.optics = optics_of(settings, stack.info()),
                  .middle = {stack.info().size.width / 2.0, stack.info().size.height / 2.0}},
      leds_(leds_of(settings, stack.info())),
      layout_{.tiling = tiling_for(settings, stack.info().size)},
      memory_(settings.memory_mb ? std::int64_t{*settings.memory_mb} << 20
                                 : available_memory() / 2),
      store_(stored_regions(), static_cast<int>(leds_.size()),
             engine.is_gpu() ? memory_ / 2 : std::min(memory_ / 2, held_for_cpu),
             scratch / "frames") {
  check_sampling(experiment_.optics, layout_.tiling.tile);
  overlap_ = check_overlap(experiment_.optics, leds_, remarks);
  experiment_.places = static_cast<int>(leds_.size());
  experiment_.field = layout_.tiling.field;
  experiment_.free_border = std::min(layout_.tiling.overlap / 4, widest_free_border);
}

std::vector<Region> Reconstruction::stored_regions() const {
  const Tiling& tiling = layout_.tiling;
  std::vector<Region> regions;
  for (int i = share().first(tiling.count()); i < share().end(tiling.count()); ++i)
    regions.push_back(tiling[i]);
  std::ranges::copy(tiling.probes(), std::back_inserter(regions));
  return regions;
}

void Reconstruction::load(const OnProgress& progress) {
  const stage::Stopwatch watch;
  experiment_.shots = fpm::load(stack_, leds_, settings_, store_, remarks_, progress);
  seconds_.reading = watch.seconds();
}

std::string Reconstruction::calibrate(const OnProgress& progress) {
  const std::vector<Region> probes = layout_.tiling.probes();
  const std::size_t first_probe = stored_regions().size() - probes.size();
  std::vector<std::vector<std::uint16_t>> buffers(probes.size());
  std::vector<View> views;
  views.reserve(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i)
    views.emplace_back(experiment_, probes[i],
                       store_.get(static_cast<int>(first_probe + i), buffers[i]));

  const stage::Stopwatch watch;
  const Found found = search(views, settings_, remarks_, progress);
  seconds_.search = watch.seconds();
  explain(found, views[0], settings_, remarks_);
  model_ = found.model;
  raw_shot_ = views[0].all_shots(model_)[0];
  choose_shape();
  layout_ = {.tiling = layout_.tiling,
             .pupil = shape_.pupil,
             .upsample = shape_.upsample,
             .passes = shape_.passes,
             .pixel_um = experiment_.optics.pixel_um / shape_.upsample,
             .bowl = model_.bowl(experiment_.optics),
             .fingerprint = fingerprint_of(views[0], settings_)};

  config::Values findings = describe(found, experiment_.optics, settings_);
  findings.insert({{"backend", engine_.is_gpu() ? "gpu" : "cpu"},
                   {"frames", std::ssize(experiment_.shots)},
                   {"spectral_overlap", overlap_}});
  return findings_text(findings, remarks_);
}

void Reconstruction::choose_shape() {
  std::vector<Region> tiles(layout_.tiling.count());
  for (int i = 0; i < std::ssize(tiles); ++i) tiles[i] = layout_.tiling[i];
  shape_ = shape_for(experiment_, model_, tiles);
  const int needed = shape_.needed_upsample();
  shape_.upsample = settings_.upsample.value_or(std::min(needed + needed % 2, max_upsample));
  shape_.passes = settings_.passes;
  shape_.precision = settings_.precision;
  if (shape_.upsample < needed)
    remarks_.warnings.push_back(
        fmt::format("At upsample = {} the result is undersampled and lacks the finest detail: the "
                    "LEDs need {}.",
                    shape_.upsample, needed));

  const std::int64_t band =
      std::int64_t{shape_.picture().height} * layout_.tiling.field.width * shape_.upsample;
  const std::int64_t bytes = working_bytes(shape_) + band * (sizeof(Blended) + 2 * sizeof(float));
  if (bytes > available_memory() || shape_.picture().area() > max_frame_pixels)
    throw UsageError(
        "a tile of {}x{} at upsample = {} needs {} MB, which is too much: use a smaller "
        "tile or upsample",
        shape_.tile.width, shape_.tile.height, shape_.upsample, bytes >> 20);
}

void Reconstruction::prepare(Batch& batch, const Field& pupil) const {
  const int first_tile = share().first(layout_.tiling.count());
  parallel_for(static_cast<int>(batch.tiles.size()), [&](int i) {
    const View view(experiment_, layout_.tiling[first_tile + batch.first + i],
                    store_.get(batch.first + i, batch.buffers[i]));
    const std::vector<int> shots = view.usable_shots(model_);
    batch.problems[i] = view.problem(model_, shape_, shots, pupil);
    const auto raw = view.frame(raw_shot_);
    batch.tiles[i] = {.raw = {raw.begin(), raw.end()},
                      .dropped_frames = std::ssize(experiment_.shots) - std::ssize(shots)};
  });
}

void Reconstruction::solve(Sink& sink, const OnProgress& progress) {
  const int count = share().end(layout_.tiling.count()) - share().first(layout_.tiling.count());
  const Solvers solvers = engine_.make_solvers(shape_, count, memory_ / 2);
  const Field pupil = first_pupil(experiment_.optics, model_, shape_);
  std::vector<Batch> batches(solvers.lanes.size());
  BusyClock arithmetic;
  BusyClock with_transfers;
  int next = 0;

  const auto fetch = [&](int lane) {
    Batch& batch = batches[lane];
    const int size = std::min(solvers.batch, count - next);
    batch.first = std::exchange(next, next + size);
    batch.buffers.resize(size);
    batch.problems.resize(size);
    batch.tiles.resize(size);
    return size > 0;
  };
  const auto work = [&](int lane) {
    Batch& batch = batches[lane];
    prepare(batch, pupil);
    const auto working = with_transfers.start();
    auto tile = batch.tiles.begin();
    for (Solution& solution : solvers.lanes[lane]->solve(batch.problems, arithmetic)) {
      clear_beyond_rim(shape_, solution.pupil);
      tile->picture = std::move(solution.picture);
      tile->pupil = std::move(solution.pupil);
      tile->pass_residuals = std::move(solution.pass_residuals);
      tile++->energy = solution.energy;
    }
  };
  const auto deliver = [&](int lane) {
    for (const SolvedTile& tile : batches[lane].tiles) {
      if (!std::isfinite(tile.pass_residuals.back()))
        throw Error(
            "the solver did not converge, and overflowed: check the exposures and the optics");
      sink.add(tile);
    }
    progress(static_cast<double>(batches[lane].first + batches[lane].tiles.size()) / count);
  };
  Conveyor{static_cast<int>(batches.size()), fetch, work, deliver}.run();
  seconds_.solver = arithmetic.seconds();
  seconds_.with_transfers = with_transfers.seconds();
}

}  // namespace camtrig::fpm
