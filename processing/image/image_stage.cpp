#include "processing/image/image_stage.hpp"

#include <array>
#include <future>

#include "core/pixel_loader.hpp"
#include "formats/extension.hpp"
#include "formats/samples.hpp"
#include "processing/export/clip_writer.hpp"
#include "processing/image/chain.hpp"
#include "processing/image/tables.hpp"

namespace camtrig::image {
namespace {

struct Batch {
  std::span<std::byte> memory;
  std::vector<FrameStamp> stamps;

  /// Returns the frames, of which there are none at the clip's end.
  std::span<std::byte> fill(FrameReader& reader) {
    const std::size_t bytes = reader.info().layout.bytes();
    stamps.clear();
    while (stamps.size() * bytes < memory.size()) {
      const auto stamp = reader.read(memory.subspan(stamps.size() * bytes, bytes));
      if (!stamp) break;
      stamps.push_back(*stamp);
    }
    return memory.first(stamps.size() * bytes);
  }
};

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

bool ImageStage::gains_from_gpu(const stage::Run& run) const {
  const ClipInfo clip = run.open(run.input())->info();
  return static_cast<double>(clip.frames.value_or(0)) * pixel_count(clip.layout) *
             settings_.ops.size() >
         4e9;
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
  const auto engine = make_engine_({chain, clip.layout, settings_.threads});

  const std::size_t frame_bytes = clip.layout.bytes();
  const auto batch_frames = static_cast<int>(std::max<std::int64_t>(
      1, std::min<std::int64_t>({static_cast<std::int64_t>(batch_bytes / frame_bytes), 4096,
                                 clip.frames.value_or(4096)})));
  std::array batches{Batch{engine->allocate(batch_frames)}, Batch{engine->allocate(batch_frames)}};
  std::int64_t written = 0;
  const auto save = [&](const Batch& batch, const std::vector<Findings>& findings) {
    for (std::size_t i = 0; i < batch.stamps.size(); ++i) {
      writer->write(batch.stamps[i], &batch.memory[i * frame_bytes]);
      tables.add(batch.stamps[i].number, findings[i]);
      run.progress(static_cast<double>(++written) / clip.frames.value_or(INT64_MAX));
    }
  };

  // One batch is saved while the other is read and processed.
  std::future<void> saving;
  double compute_seconds = 0;
  double with_transfers_seconds = 0;
  for (int turn = 0;; turn = 1 - turn) {
    const std::span<std::byte> frames = batches.at(turn).fill(*reader);
    Engine::Result result = frames.empty() ? Engine::Result{} : engine->process(frames);
    if (saving.valid()) saving.get();
    if (frames.empty()) break;
    compute_seconds += result.compute_seconds;
    with_transfers_seconds += result.with_transfers_seconds;
    saving = std::async(std::launch::async, save, std::cref(batches.at(turn)),
                        std::move(result.findings));
  }
  if (written == 0) throw Error("{} holds no frames", run.input().native());
  writer->finish();

  run.report("frames", written);
  tables.finish(run);
  run.report_times(compute_seconds, with_transfers_seconds);
  if (extension_of(run.output()) == ".png") run.report_preview(run.output());
}

}  // namespace camtrig::image
