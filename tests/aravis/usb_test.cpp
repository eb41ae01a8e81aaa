#include "formats/frame_reader.hpp"
#include "tests/aravis/fake_usb_camera.hpp"
#include "tests/aravis/station.hpp"

namespace camtrig::test {
namespace {

class Usb : public Station {
 protected:
  void SetUp() override {
    if (!FakeUsbCamera::suits_aravis()) GTEST_SKIP() << "this Aravis streams asynchronously";
    camera.emplace();
    start_with_only({"source=aravis:U1", "fps=100", "ring=100", "pre=3", "post=1", "extend=false",
                     "rule.brightness={above=3,min_pixels=1}"});
    await(FakeUsbCamera::is_acquiring);
  }

  void TearDown() override {
    if (!IsSkipped()) stop();
  }

  std::optional<FakeUsbCamera> camera;
};

TEST_F(Usb, FramesAreRecordedAndTheLostOnesListed) {
  EXPECT_FALSE(FakeUsbCamera::has_chunks_on());
  FakeUsbCamera::send(0);
  FakeUsbCamera::send(1, 1000);
  FakeUsbCamera::send(3, FakeUsbCamera::frame_bytes, FakeUsbCamera::chunks_alone);
  FakeUsbCamera::send(4);
  FakeUsbCamera::send(5);
  await([&] { return !events.empty(); });

  EXPECT_EQ(events[0].trigger.number, 4);
  EXPECT_THAT(events[0].missing, testing::ElementsAre(FrameRange{1, 2}));
  EXPECT_EQ(status().lost_by_cause[static_cast<int>(LossCause::incomplete)], 1);
  EXPECT_EQ(status().lost_by_cause[static_cast<int>(LossCause::source)], 1);
  const auto reader = open_reader(events[0].path);
  std::vector<std::byte> pixels(FakeUsbCamera::frame_bytes);
  for (const int id : {3, 4, 5}) {
    ASSERT_TRUE(reader->read(pixels));
    EXPECT_THAT(pixels, testing::Each(static_cast<std::byte>(id)));
  }
}

TEST_F(Usb, AnUnpluggedCameraIsAwaited) {
  FakeUsbCamera::send(0);
  await_frames(1);
  camera.reset();
  await_log("was unplugged");
  camera.emplace();
  await(FakeUsbCamera::is_acquiring);
  FakeUsbCamera::send(0);
  await_frames(2);
  EXPECT_THAT(log(), HasSubstr("outage before frame 1"));
  EXPECT_EQ(status().lost(), 0);
}

}  // namespace
}  // namespace camtrig::test
