#include "daemon/bench/card_figures.hpp"

#include <algorithm>
#include <numeric>

#include "daemon/bench/pipeline_figures.hpp"
#include "gpu/gpu_analyser.hpp"
#include "pipeline/tuning.hpp"
#include "trigger/trigger.hpp"

namespace camtrig::bench {
namespace {

std::vector<gpu::BatchTimes> time_batches(const Arena& arena, const Analysis& analysis,
                                          const Tuning& tuning, int streams) {
  std::vector<gpu::BatchTimes> timeline;
  const auto analyser =
      gpu::make_analyser(arena, analysis, {.streams = streams, .timeline = &timeline});
  Trigger trigger(tuning.rules, tuning.epochs);
  std::vector<Slot> slots(arena.slots());
  std::iota(slots.begin(), slots.end(), 0);
  for (std::int64_t sent = 0, done = 0; done < std::ssize(slots);) {
    const auto frames = std::min(
        {std::ssize(slots) - sent, std::int64_t{analyser->room()}, trigger.frames_to_epoch_end()});
    if (frames > 0)
      analyser->submit(std::span(slots).subspan(sent, frames),
                       trigger.schedule(static_cast<int>(frames)));
    sent += frames;
    if (const auto results = analyser->collect()) done += results->frames;
  }
  return timeline;
}

void measure_overlap(const std::vector<gpu::BatchTimes>& timeline, CardFigures& figures) {
  if (timeline.empty()) return;
  const auto copying_between = [&](double from, double to) {
    double seconds = 0;
    for (const gpu::BatchTimes& batch : timeline) {
      seconds += std::max(std::min(to, batch.copy_end) - std::max(from, batch.copy_start), 0.0);
      from = std::max(from, batch.copy_end);
    }
    return seconds;
  };
  double kernels = 0;
  double overlapped = 0;
  for (const gpu::BatchTimes& batch : timeline) {
    kernels += batch.kernels_end - batch.copy_end;
    overlapped += copying_between(batch.copy_end, batch.kernels_end);
  }
  const double start = timeline.front().copy_start;
  const double end = timeline.back().kernels_end;
  figures.link_busy = copying_between(start, end) / (end - start);
  figures.kernels_overlapped = overlapped / kernels;
}

}  // namespace

CardFigures measure_card(const CameraSettings& camera, const FrameLayout& layout, Slot slots) {
  const Tuning tuning = make_tuning(camera, {.layout = layout, .fps = camera_fps}, 0);
  const Analysis analysis = analysis_for(layout, tuning.rules);
  const Arena arena(layout, slots);
  const auto pinning = gpu::pin_arena(arena);
  CardFigures figures;
  // The scene comes last, and stays for what follows.
  for (const Content content : {Content::flat, Content::noise, Content::scene}) {
    const Pictures pictures(layout, content);
    for (Slot slot = 0; slot < slots; ++slot) pictures.copy_to(arena[slot], slot);
    figures.resident_bytes_per_second.at(static_cast<int>(content)) =
        gpu::resident_speed(arena, analysis.plan);
  }
  figures.link_bytes_per_second = gpu::link_speed(arena);
  // CUB cannot read packed pixels, so it is given their bytes.
  const bool is_packed = layout.packing != Packing::byte && layout.packing != Packing::word;
  figures.cub = gpu::cub_speed(
      arena, is_packed ? make_layout(static_cast<int>(layout.stride), layout.height, 8) : layout);
  measure_overlap(time_batches(arena, analysis, tuning, camera.backend.streams), figures);
  return figures;
}

}  // namespace camtrig::bench
