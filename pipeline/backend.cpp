#include "pipeline/backend.hpp"

#include <algorithm>
#include <mutex>

#include "core/cores.hpp"
#include "gpu/gpu_analyser.hpp"
#include "pipeline/takeover.hpp"
#include "trigger/cpu/cpu_analyser.hpp"

namespace camtrig {
namespace {

using Choice = BackendSettings::Choice;

constexpr int most_batch = 4096;
constexpr int usual_batch = 1024;

/// An error on the card spoils CUDA for the whole program, and so for every camera.
struct {
  std::mutex mutex;
  std::string error;

  void note(const std::string& latest) {
    const std::lock_guard lock(mutex);
    if (error.empty()) error = latest;
  }
} failed_gpu;

/// The CPU is through a shorter clip about as soon as it is read, and CUDA takes time to start.
bool is_small(const SourceInfo& source, int threads) {
  const double worth_a_gpu = 2e9 * threads;
  return !source.live &&
         static_cast<double>(source.frames.value_or(0)) * source.layout.bytes() < worth_a_gpu;
}

/// Leaves a core each to the source and the recorder, where there are that many.
int usual_threads() {
  const int cores = usable_cores();
  return std::clamp(cores - 2, std::min(cores, 2), 16);
}

}  // namespace

void BackendSettings::declare(const config::Section& section) {
  section.add(
      "backend", choice, config::choice<Choice>({"auto", "cpu", "gpu"}),
      "What analyses the frames. `auto` takes a GPU if there is one, unless the clip is short.");
  section.add("streams", streams, config::integer(1, 16),
              "CUDA streams, each with a batch in flight.");
  section.add("threads", threads, config::integer(1, 256),
              "CPU threads that analyse. Default: all but two cores, from 2 to 16.");
  section.add(
      "batch", batch, config::integer(1, most_batch, "frames"),
      "The largest batch. Default: whatever has queued, up to 1024. No result depends on it.");
}

Backend::Backend(const BackendSettings& settings, const SourceInfo& source)
    : settings_(settings), live_(source.live) {
  settings_.threads = settings.threads.value_or(usual_threads());
  wants_gpu_ = settings.choice == Choice::gpu ||
               (settings.choice == Choice::automatic && !is_small(source, *settings_.threads));
  if (settings.choice == Choice::cpu) {
    use_cpu("as set");
  } else if (!wants_gpu_) {
    use_cpu("the clip is too short to gain from a GPU");
  } else if (!gpu_fault().empty()) {
    use_cpu(gpu_fault());
  } else {
    try {
      description_ = fmt::format("GPU ({}, {} streams)", gpu::card_name(), settings.streams);
      is_gpu_ = true;
    } catch (const Error& error) {
      if (settings.choice == Choice::gpu)
        throw Error("there is no GPU to use: {}; --backend cpu gives the same results",
                    error.what());
      use_cpu(error.what());
    }
  }
}

void Backend::attach(const Arena& arena) {
  arena_ = &arena;

  if (!is_gpu_) return;
  try {
    pinning_ = gpu::pin_arena(arena);
  } catch (const Error& error) {
    if (settings_.choice == Choice::gpu) throw;
    use_cpu(error.what());
  }
}

std::unique_ptr<Analyser> Backend::make_analyser(const Analysis& analysis,
                                                 const RingShares& shares) const {
  const auto batch = [&](int in_flight) -> int {
    // A source that waits would stand idle unless it is left a share of the headroom to fill.
    return settings_.batch.value_or(
        live_ ? usual_batch
              : std::clamp<std::int64_t>(shares.headroom / (in_flight + 1), 1, usual_batch));
  };
  const auto on_cpu = [&arena = *arena_, analysis, threads = *settings_.threads, most = batch(1)] {
    return make_cpu_analyser(arena, analysis, threads, most);
  };
  if (!is_gpu_ || !gpu_fault().empty()) return on_cpu();
  return with_takeover(
      gpu::make_analyser(*arena_, analysis, {settings_.streams, batch(settings_.streams)}),
      shares.replay, [on_cpu](const std::string& error) {
        failed_gpu.note(error);
        return on_cpu();
      });
}

std::string Backend::gpu_fault() const {
  const std::lock_guard lock(failed_gpu.mutex);
  return wants_gpu_ ? failed_gpu.error : "";
}

void Backend::use_cpu(const std::string& because) {
  is_gpu_ = false;
  const int threads = *settings_.threads;
  description_ = fmt::format("CPU ({} thread{}; {})", threads, threads == 1 ? "" : "s", because);
}

}  // namespace camtrig
