#include "tests/analyser/backends.hpp"
#include "tests/faults/preload.hpp"
#include "tests/faults/station.hpp"

namespace camtrig::test {
namespace {

/// Each event's frame and why it fired, which holds scores that depend on all that was learnt.
std::map<FrameNumber, json> verdicts_in(const std::filesystem::path& dir) {
  std::map<FrameNumber, json> verdicts;
  for (const auto& path : files_in(dir, ".json")) {
    const json sidecar = json::parse(read_file(path));
    verdicts[sidecar.at("frame")] = {sidecar.at("why"), sidecar.at("checksum")};
  }
  return verdicts;
}

class GpuFault : public OnEachBackend {};

TEST_P(GpuFault, TheCpuTakesOverWithTheSameVerdicts) {
  Station station;
  const Words scene{"source=sim:drop+flicker+drift",
                    "loop=false",
                    "fps=1000",
                    "sim.frames=5000",
                    "rule.motion.enabled=true",
                    "rule.histogram.enabled=true"};
  Words on_gpu = scene;
  on_gpu.emplace_back("backend=gpu");
  Words environment = preloading("bad_gpu");
  environment.push_back("FAIL_GPU_AT=" + (station.dir / "now").string());
  station.start(on_gpu, environment);
  station.await_frames(1200);
  write_file(station.dir / "now", "");
  station.await_alarm("gpu_failed");
  EXPECT_LT(station.camera().at("frames"), 4500);
  station.daemon->await_log("the source has ended");
  EXPECT_EQ(station.camera().at("lost"), 0);
  station.ask({"set", "rule.motion.region=[0,0,64,64]"});
  station.ask({"set", "fps=500"});
  station.ask({"disarm"});
  const auto taken_over = verdicts_in(station.out);
  EXPECT_EQ(station.stop().status, 0);

  const Station sound;
  ASSERT_EQ(run(sound.command("demo", scene)).status, 0);
  EXPECT_GE(taken_over.size(), 5);
  EXPECT_EQ(taken_over, verdicts_in(sound.out));
}

INSTANTIATE_TEST_SUITE_P(, GpuFault, testing::Values("gpu"));

TEST(SlowAnalysis, RaisesAnAlarmAndCountsWhatItLoses) {
  Station station({.layout = make_layout(640, 480, 8), .frames = 20});
  Words settings{"fps=1000000", "ring=200", "learn=8", "lag=0", "post=1", "pre=1", "max_length=10"};
  for (int rule = 0; rule < 20; ++rule)
    settings.push_back(fmt::format(
        "rule.slow{}={{kind='histogram',region=[{},0,600,480],action='alarm'}}", rule, rule));
  station.start(settings);
  station.await_alarm("analysis_behind");
  station.await_alarm("frames_lost");
  const json camera = json::parse(station.stop().out).at("cameras").at(0);
  EXPECT_EQ(camera.at("lost_by_cause").at("ring_full"), camera.at("lost"));
  EXPECT_EQ(camera.at("frames").get<int>() + camera.at("lost").get<int>(), camera.at("next_frame"));
}

}  // namespace
}  // namespace camtrig::test
