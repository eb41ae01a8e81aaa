#include "processing/defectogram/defectogram_stage.hpp"

#include "core/cores.hpp"
#include "processing/defectogram/echoes.hpp"
#include "processing/defectogram/output.hpp"
#include "processing/defectogram/picture.hpp"
#include "processing/defectogram/sweep.hpp"

namespace camtrig::defectogram {
namespace {

using stage::beside;
using stage::Path;

constexpr auto mask_ending = "_mask.png";
constexpr auto picture_ending = "_picture.png";
constexpr auto echoes_ending = "_echoes.csv";

Path pass_path(const Path& output, int pass) {
  return beside(output, fmt::format("_pass{}{}", pass, output.extension().native()));
}

}  // namespace

std::vector<Path> DefectogramStage::check(const Path& output) const {
  if (!format_of(output))
    throw UsageError(
        "--out {}: a scan is saved as .png, .tif, .pgm, .csv, .txt, .tsv, .raw or .bin",
        output.native());
  std::vector<Path> others;
  for (int pass = 1; settings_.passes && pass <= passes_of(settings_.mode); ++pass)
    others.push_back(pass_path(output, pass));
  if (settings_.mask) others.push_back(beside(output, mask_ending));
  if (settings_.picture) others.push_back(beside(output, picture_ending));
  if (settings_.echoes) others.push_back(beside(output, echoes_ending));
  return others;
}

bool DefectogramStage::gains_from_gpu(const stage::Run& run) const {
  // About what a core filters while a GPU starts. The files keep no more than four busy.
  constexpr std::uintmax_t bytes_a_core = 150'000'000;
  return is_regular_file(run.input()) &&
         file_size(run.input()) > bytes_a_core * std::min(usable_cores(), 4);
}

void DefectogramStage::run(const stage::Run& run) {
  const Input input = read_input(run, settings_);
  const ScanShape& shape = input.scan.shape();
  std::vector<Scan> results;
  do results.emplace_back(run.scratch(), shape);
  while (settings_.passes && std::ssize(results) < passes_of(settings_.mode));
  // Reading and saving take about as long as filtering.
  const auto progress = [&](double done) { run.progress((1 + done) / 3); };
  const Tally tally =
      filter_scan({make_filter_, settings_.mode, input.full_scale, progress}, input.scan, results);
  progress(1);
  if (settings_.mode == Mode::conservative && !settings_.full_scale && tally.peak > 0 &&
      tally.peak < input.full_scale / 8)
    run.warn(
        "the scan's peak is under an eighth of full scale: if the instrument's range is "
        "smaller than the file's, set full_scale");

  const Path output = run.output();
  const Scan& filtered = results.back();
  write_scan(run, settings_, input, filtered, output);
  if (format_of(output) == Format::png) run.report_preview(output);
  for (int pass = 1; settings_.passes && pass <= std::ssize(results); ++pass)
    write_scan(run, settings_, input, results[pass - 1], pass_path(output, pass));
  if (settings_.mask) write_mask(filtered, beside(output, mask_ending));
  if (settings_.picture) {
    write_picture(input.scan, filtered, input.full_scale, beside(output, picture_ending));
    run.report_preview(beside(output, picture_ending));
  }

  run.report("rows", std::int64_t{shape.rows});
  run.report("columns", std::int64_t{shape.columns});
  run.report("full_scale", input.full_scale * input.unit);
  run.report("kept", tally.kept);
  run.report("dropped", tally.samples - tally.kept);
  if (settings_.echoes)
    run.report("echoes",
               write_echoes(filtered, settings_.mode, input.unit, beside(output, echoes_ending)));
  run.report_times(tally.compute_seconds, tally.with_transfers_seconds);
}

}  // namespace camtrig::defectogram
