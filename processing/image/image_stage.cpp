#include "processing/image/image_stage.hpp"

#include <algorithm>

#include "core/cores.hpp"
#include "core/pixel_loader.hpp"
#include "formats/extension.hpp"
#include "formats/samples.hpp"
#include "processing/export/clip_writer.hpp"
#include "processing/image/chain.hpp"
#include "processing/image/tables.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::image {
namespace {

/// Of a video that does not say, a few seconds' worth.
std::int64_t frames_to_expect(const ClipInfo& clip) {
  return std::max<std::int64_t>(clip.frames.value_or(200), 1);
}

/// Reads until `memory` is full or the clip ends.
std::vector<FrameStamp> fill(std::span<std::byte> memory, FrameReader& reader) {
  const std::size_t bytes = reader.info().layout.bytes();
  std::vector<FrameStamp> stamps;
  for (; memory.size() >= bytes; memory = memory.subspan(bytes)) {
    const auto stamp = reader.read(memory.first(bytes));
    if (!stamp) break;
    stamps.push_back(*stamp);
  }
  return stamps;
}

std::vector<float> mean_frame(const stage::Run& run, const stage::Path& path,
                              const FrameLayout& wanted) {
  const auto reader = run.open(path);
  const FrameLayout& layout = reader->info().layout;
  if (layout.width != wanted.width || layout.height != wanted.height ||
      layout.packing != wanted.packing)
    throw UsageError("{} is {}x{} at {} bits, and must be like the input: {}x{} at {} bits",
                     path.native(), layout.width, layout.height, layout.bits, wanted.width,
                     wanted.height, wanted.bits);
  std::vector<std::byte> frame(layout.bytes());
  std::vector<double> sums(pixel_count(layout));
  double frames = 0;
  for (; reader->read(frame); ++frames)
    with_packing(layout.packing, [&](auto packing) {
      for (int i = 0; i < std::ssize(sums); ++i) sums[i] += load_pixel<packing()>(frame, i);
    });
  if (frames == 0) throw Error("{} holds no frames", path.native());
  for (double& sum : sums) sum /= frames;
  return {sums.begin(), sums.end()};
}

}  // namespace

std::vector<stage::Path> ImageStage::check(const stage::Path& output) const {
  expect_writable(output);
  return Tables::paths(make_chain(settings_, std::nullopt), output);
}

/// An operation costs from a tenth of a nanosecond a pixel to hundreds, so the chain is timed on
/// the first frame's top rows. The GPU gains if the cores would take longer than its start and the
/// files.
bool ImageStage::gains_from_gpu(const stage::Run& run) const {
  constexpr int sample_pixels = 1 << 17;
  constexpr double start_seconds = 0.6;
  constexpr double file_bytes_a_second = 1.5e9;
  const auto reader = run.open(run.input());
  const FrameLayout& layout = reader->info().layout;
  const auto frames = static_cast<double>(frames_to_expect(reader->info()));
  if (frames * pixel_count(layout) < 16 * sample_pixels) return false;
  std::vector<std::byte> frame(layout.bytes());
  reader->read(frame);

  const FrameLayout sample =
      make_layout(layout.width, std::min(sample_pixels / layout.width, layout.height), layout.bits);
  const auto even_field = [&](const stage::Path& path) {
    return std::vector<float>(pixel_count(sample), path == settings_.dark ? 0 : 1);
  };
  const auto engine =
      make_engine_({make_chain(settings_, Footage{layout.bits, even_field}), sample, 1, 1});
  const auto time_sample = [&] {
    const double before = engine->seconds().compute;
    std::copy_n(frame.begin(), sample.bytes(), engine->memory(0).begin());
    engine->process(0, 1);
    return engine->seconds().compute - before;
  };
  // The first time includes loading the code.
  const double core_seconds =
      std::min(time_sample(), time_sample()) * frames * layout.height / sample.height;
  return core_seconds / std::min(settings_.threads.value_or(usable_cores()), usable_cores()) >
         start_seconds + frames * layout.bytes() / file_bytes_a_second;
}

void ImageStage::run(const stage::Run& run) {
  const auto reader = run.open(run.input());
  ClipInfo clip = reader->info();
  if (std::exchange(clip.layout.mosaic, Mosaic::none) != Mosaic::none)
    run.warn("the frames are a colour mosaic, and are processed as grey");
  const auto mean_of = [&](const stage::Path& path) { return mean_frame(run, path, clip.layout); };
  const Chain chain = make_chain(settings_, Footage{clip.layout.bits, mean_of});
  const auto writer = open_writer(run.output(), clip);
  Tables tables(chain, run.output(), clip.layout.width);
  const auto engine = make_engine_({chain, clip.layout, frames_to_expect(clip), settings_.threads});

  std::vector<std::vector<FrameStamp>> stamps(engine->batches());
  std::vector<std::vector<Findings>> findings(engine->batches());
  std::int64_t written = 0;
  const auto read = [&](int batch) {
    stamps[batch] = fill(engine->memory(batch), *reader);
    return !stamps[batch].empty();
  };
  const auto process = [&](int batch) {
    findings[batch] = engine->process(batch, static_cast<int>(stamps[batch].size()));
  };
  const auto save = [&](int batch) {
    for (std::size_t i = 0; i < stamps[batch].size(); ++i) {
      writer->write(stamps[batch][i], &engine->memory(batch)[i * clip.layout.bytes()]);
      tables.add(stamps[batch][i].number, findings[batch][i]);
      run.progress(static_cast<double>(++written) / clip.frames.value_or(INT64_MAX));
    }
  };
  Conveyor{engine->batches(), read, process, save}.run();
  if (written == 0) throw Error("{} holds no frames", run.input().native());
  writer->finish();

  run.report("frames", written);
  tables.finish(run);
  run.report_times(engine->seconds().compute, engine->seconds().with_transfers);
  if (extension_of(run.output()) == ".png") run.report_preview(run.output());
}

}  // namespace camtrig::image
