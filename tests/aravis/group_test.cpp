#include <algorithm>
#include <atomic>

#include "formats/frame_reader.hpp"
#include "tests/aravis/station.hpp"

namespace camtrig::test {
namespace {

using Groups = Station;

std::vector<UtcTime> times_in(const Event& event) {
  const auto reader = open_reader(event.path);
  std::vector<std::byte> pixels(reader->info().layout.bytes());
  std::vector<UtcTime> times;
  while (const auto stamp = reader->read(pixels)) times.push_back(stamp->time);
  return times;
}

TEST_F(Groups, TwoCamerasOfOtherSizesAndRatesRecordOneEventTogether) {
  const auto spark = std::make_shared<std::atomic<bool>>(false);
  plug_in([spark](std::int64_t /*number*/, std::span<std::uint8_t> pixels) {
    std::ranges::fill(pixels, *spark ? 250 : 20);
  });
  plug_in([](std::int64_t /*number*/,
             std::span<std::uint8_t> pixels) { std::ranges::fill(pixels, 20); },
          "127.0.0.2");
  const std::string shared =
      "group='rig',lag='5s',pre=8,post=8,extend=false,silence='30s',features.ChunkModeActive=false,"
      "rule.brightness.above=200}";
  start_with_only(
      {"camera.sees={source='aravis:127.0.0.1',sensor_region=[0,0,64,48],fps=100," + shared,
       "camera.follows={source='aravis:127.0.0.2',sensor_region=[0,0,32,32],fps=40," + shared});
  await([&] { return status(0).frames > 20 && status(1).frames > 20; });
  *spark = true;
  await([&] { return events.size() == 2; });
  stop();

  ASSERT_EQ(events.size(), 2);
  std::ranges::sort(events, {}, [](const Event& event) { return event.policy->camera; });
  const Event& follower = events[0];
  const UtcTime instant = events[1].trigger.time;
  EXPECT_EQ(follower.happening, events[1].happening);
  EXPECT_EQ(follower.causes.at(0).camera, "sees");
  EXPECT_EQ(follower.frames.count(), 17);
  EXPECT_NE(follower.device, nullptr);
  const std::vector<UtcTime> times = times_in(follower);
  EXPECT_LT(times.front(), instant);
  EXPECT_GT(times.back(), instant);
}

}  // namespace
}  // namespace camtrig::test
