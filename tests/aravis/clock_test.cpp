#include "capture/aravis/camera_clock.hpp"
#include "capture/aravis/feed.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using aravis::CameraClock;
using std::chrono::nanoseconds;

constexpr UtcTime start(1'800'000'000s);

TEST(CameraClock, FollowsADriftingCameraThroughJitter) {
  expect_property([] {
    const int drift_ppm = pick(-100, 100);
    const nanoseconds epoch = pick(1, 1'000'000) * 1s;
    CameraClock clock;
    UtcTime previous{};
    for (int frame = 0; frame < 1000; ++frame) {
      const nanoseconds elapsed = frame * 20ms;
      const nanoseconds delay = frame % 10 == 9 ? 0us : pick(0, 3000) * 1us;
      const auto [time, source] = clock.read(epoch + elapsed + elapsed * drift_ppm / 1'000'000,
                                             start + elapsed + delay, false);
      RC_ASSERT(source == TimeSource::camera);
      if (frame > 0) RC_ASSERT(abs(time - previous - 20ms) < 15us);
      if (elapsed > 10s) RC_ASSERT(abs(time - start - elapsed) < 300us);
      previous = time;
    }
  });
}

TEST(CameraClock, StartsAgainWhenTheCamerasClockIsSet) {
  CameraClock clock;
  clock.read(100s, start, false);
  EXPECT_EQ(clock.read(1s, start + 1s, false).time, start + 1s);
  EXPECT_EQ(clock.read(5000s, start + 2s, false).time, start + 2s);
}

TEST(CameraClock, TakesPtpTimeLessTheLeapSeconds) {
  const nanoseconds tai = start.time_since_epoch() + 37s;
  const auto locked = CameraClock().read(tai, start + 3ms, true);
  EXPECT_EQ(locked.time, start);
  EXPECT_EQ(locked.source, TimeSource::ptp);
  EXPECT_EQ(CameraClock().read(tai, start, false).source, TimeSource::camera);
  EXPECT_EQ(CameraClock().read(500s, start, true).source, TimeSource::camera);
}

TEST(CameraClock, NamesTheHostWhenTheCameraStampsNothing) {
  const auto reading = CameraClock().read(0s, start, false);
  EXPECT_EQ(reading.time, start);
  EXPECT_EQ(reading.source, TimeSource::host);
}

TEST(FrameIds, CountAcrossAWrapThatSkipsZero) {
  expect_property([] {
    const int id = pick(1, 65535);
    const int step = pick(1, 30000);
    RC_ASSERT(aravis::frames_between(id, (id - 1 + step) % 65535 + 1, 0) == step);
    RC_ASSERT(aravis::frames_between((id - 1 + step) % 65535 + 1, id, 0) == 0);
  });
  EXPECT_EQ(aravis::frames_between(65535, 65537, 0), 2);
  EXPECT_EQ(aravis::frames_between(1'000'000, 1, 0), 0);
  EXPECT_EQ(aravis::frames_between(20'000, 1, 3), 0);
  EXPECT_EQ(aravis::frames_between(150, 65'530, 1), 0);
  EXPECT_EQ(aravis::frames_between(150, 65'530, 65'000), 65'380);
  EXPECT_EQ(aravis::frames_between(20'000, 1, 45'000), 45'536);
}

}  // namespace
}  // namespace camtrig::test
