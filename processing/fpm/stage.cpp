#include "processing/fpm/stage.hpp"

#include "core/cores.hpp"
#include "processing/fpm/output/report.hpp"
#include "processing/fpm/reconstruction.hpp"

namespace camtrig::fpm {
namespace {

using stage::Path;
using stage::Run;

std::unique_ptr<Stack> open_stack(const Run& run) {
  auto stack = ptylab_stack(run.input());
  return stack ? std::move(stack) : clip_stack(run.open(run.input()));
}

OnProgress between(const Run& run, double from, double to) {
  return [=](double done) { run.progress(from + done * (to - from)); };
}

/// Says each remark once, as soon as the step that made it is over.
class Teller {
 public:
  explicit Teller(const Run& run) : run_(run) {}

  void tell(const Remarks& remarks) {
    while (notes_ < remarks.notes.size()) run_.log(remarks.notes[notes_++]);
    while (warnings_ < remarks.warnings.size()) run_.warn(remarks.warnings[warnings_++]);
  }

 private:
  Run run_;
  std::size_t notes_ = 0;
  std::size_t warnings_ = 0;
};

void conclude(const Run& run, Stitcher& stitcher, const Layout& layout, const std::string& findings,
              const Seconds& seconds) {
  const Fit fit = stitcher.finish();
  const Verdict verdict =
      write_report(run.output() / "report.json", layout, findings, fit, seconds);
  if (!verdict.converged) run.warn(verdict.warning);
  run.report("converged", verdict.converged);
  run.report("misfit", fit.misfits.back());
  run.report("solver_seconds", seconds.solver);
  run.report_times(seconds.solver, seconds.with_transfers);
  run.report_preview(run.output() / "preview.png");
}

void stitch_parts(const Run& run, const Engine& engine) {
  const Parts parts(run.input());
  Stitcher stitcher(parts.layout(), engine, run.output());
  parts.pour_into(stitcher, between(run, 0, 1));
  conclude(run, stitcher, parts.layout(), parts.findings(), parts.seconds());
}

void reconstruct(const Run& run, const Engine& engine, const Settings& settings) {
  const std::unique_ptr<Stack> stack = open_stack(run);
  Remarks remarks;
  Teller teller(run);
  Reconstruction work(settings, engine, *stack, run.scratch(), remarks);
  work.load(between(run, 0, 0.1));
  teller.tell(remarks);
  const std::string findings = work.calibrate(between(run, 0.1, 0.3));
  teller.tell(remarks);

  if (settings.part) {
    PartWriter writer(run.output(), work.layout(), work.share(), findings);
    work.solve(writer, between(run, 0.3, 1));
    writer.finish(work.seconds());
    run.report_times(work.seconds().solver, work.seconds().with_transfers);
  } else {
    Stitcher stitcher(work.layout(), engine, run.output());
    work.solve(stitcher, between(run, 0.3, 1));
    conclude(run, stitcher, work.layout(), findings, work.seconds());
  }
}

}  // namespace

std::vector<Path> FpmStage::check(const Path& output) const {
  settings_.check();
  if (settings_.part && output.extension() != part_extension)
    throw UsageError("a part is one file, so --out must end in {}", part_extension);
  if (!settings_.part && output.extension() == part_extension)
    throw UsageError("--out ends in {}, so set part and parts", part_extension);
  return {};
}

bool FpmStage::gains_from_gpu(const Run& run) const {
  if (Parts::lie_in(run.input())) return false;
  const auto stack = open_stack(run);
  const Tiling tiling = tiling_for(settings_, stack->info().size);
  const double tiles = std::ceil(1.0 * tiling.count() / settings_.parts);
  const double pixels_on_a_core = std::ceil(tiles / usable_cores()) * tiling.tile.area() *
                                  leds_of(settings_, stack->info()).size() * settings_.passes;
  // About what a server's core does while a GPU starts and ends.
  return pixels_on_a_core > (settings_.precision == Precision::float64 ? 0.7e8 : 1.5e8);
}

void FpmStage::run(const Run& run) {
  const std::unique_ptr<Engine> engine = make_engine_();
  if (!Parts::lie_in(run.input())) return reconstruct(run, *engine, settings_);
  if (settings_.part) throw UsageError("the input holds parts to stitch, so part must not be set");
  stitch_parts(run, *engine);
}

std::optional<double> FpmStage::compare(const Path& cpu, const Path& gpu) const {
  return settings_.part ? std::nullopt : std::optional(relative_difference(cpu, gpu));
}

}  // namespace camtrig::fpm
