// What running jobs cost a camera of 1280x1024 at 5,000 fps, for each way of sharing the machine.
// usage: jobs_bench STAGE INPUT OUT [KEY=VALUE...]
// The queue and the outputs go to a folder OUT.jobs, which is removed.

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "daemon/bench/pipeline_figures.hpp"
#include "daemon/bench/ready_source.hpp"
#include "daemon/cli/frame_size.hpp"
#include "daemon/settings/settings.hpp"
#include "processing/jobs/queue.hpp"

namespace camtrig::bench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Seconds length(4);

struct Way {
  const char* name;
  int workers;
  bool give_way;
  bool share_gpu;
};

/// Sorted, in seconds. `before` runs once the camera has learnt.
std::vector<double> camera_latencies(const std::function<void(bool on_card)>& before) {
  const FrameLayout layout = cli::layout_for("1280x1024", 8, 4096);
  CameraSettings camera =
      load_camera_settings({.assignments = {"rule.histogram.bins=256", "rule.motion={}"}});
  camera.ring = large_ring(layout);
  camera.pre = camera.post = config::Amount{10};
  Stopwatch stopwatch;
  std::vector<double> latencies;
  const auto on_verdict = [&](const FrameReport& frame) {
    if (const FrameNumber paced = frame.stamp.number - stopwatch.first_paced; paced >= 0)
      latencies.push_back(Seconds(Clock::now() - stopwatch.sent[paced]).count());
  };
  Pipeline pipeline(camera, make_ready_source(layout, stopwatch),
                    {make_pretend_disk(), on_verdict});
  warm_up(pipeline);
  const double fps = paced_fps(sustained_fps(pipeline));
  latencies.reserve(static_cast<std::size_t>(length.count() * fps));
  before(pipeline.facts().backend == "gpu");
  stopwatch.pace(pipeline, fps, length);
  await_end(pipeline);
  std::ranges::sort(latencies);
  return latencies;
}

void measure(const Way& way, jobs::Submission submission) {
  const fs::path name = submission.task.output.filename();
  const fs::path dir = fs::path(submission.task.output) += ".jobs";
  if (!create_directory(dir)) throw Error("{} exists", dir.native());
  jobs::Setup setup{.settings = {.dir = dir,
                                 .roots = {"/"},
                                 .workers = 0,
                                 .give_way = way.give_way,
                                 .share_gpu = way.share_gpu},
                    .recording_dirs = {dir},
                    .state_dir = dir / "state",
                    .program = fs::read_symlink("/proc/self/exe").replace_filename("camtrig")};
  std::optional<jobs::Queue> queue(std::in_place, std::make_shared<jobs::Plan>(setup),
                                   jobs::CaptureNeeds{});
  if (way.share_gpu) submission.task.backend = "gpu";
  for (int i = 0; i < 12 * way.workers; ++i) {
    submission.task.output = dir / std::to_string(i) / name;
    queue->submit(submission);
  }
  const std::vector<double> latencies = camera_latencies([&](bool on_card) {
    queue->note({.card = on_card});
    setup.settings.workers = way.workers;
    queue->change(std::make_shared<jobs::Plan>(setup));
  });

  double jobs_done = 0;
  for (const jobs::Job& job : queue->list()) {
    if (job.state == jobs::State::failed) throw Error("a job failed: {}", job.error);
    jobs_done += job.progress;
  }
  const auto micros = [&](double share) {
    return 1e6 * latencies[static_cast<std::size_t>(share * (std::ssize(latencies) - 1))];
  };
  fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.2f} of {} |\n", way.name, latencies.size(),
             micros(0.5), micros(0.99), micros(1), jobs_done, 12 * way.workers);
  queue.reset();
  remove_all(dir);
}

}  // namespace
}  // namespace camtrig::bench

int main(int argc, char** argv) {
  using namespace camtrig;
  using std::filesystem::absolute;
  try {
    if (argc < 4) throw UsageError("usage: jobs_bench STAGE INPUT OUT [KEY=VALUE...]");
    spdlog::set_level(spdlog::level::warn);
    jobs::Submission submission{.task = {argv[1], absolute(argv[2]), absolute(argv[3])}};
    for (int i = 4; i < argc; ++i) submission.settings.push_back({argv[i], absolute(".")});
    fmt::print("| jobs | frames | p50, µs | p99, µs | worst, µs | jobs done |\n");
    for (const bench::Way& way : {bench::Way{"none", 0, true, false},
                                  {"by default", 2, true, false},
                                  {"give_way = false", 2, false, false},
                                  {"share_gpu = true", 2, true, true}})
      bench::measure(way, submission);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
