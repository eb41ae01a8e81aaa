// What the page is sent, against clips whose every pixel is known.

#include <cmath>
#include <fstream>

#include "tests/page/viewer.hpp"

namespace camtrig::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr int width = 48;
constexpr int height = 32;
constexpr int frames = 10;
constexpr int line_row = 20;

/// A ramp with a bright line across it, and the frame's number in its first pixel.
int level_at(std::int64_t frame, int x, int y) {
  if (x == 0 && y == 0) return static_cast<int>(frame % frames);
  return y == line_row ? 60'000 : 1000 + 20 * x + y;
}

void expect_true_pixels(const v1::Picture& picture) {
  ASSERT_EQ(picture.pixels().size(), 2UL * picture.width() * picture.height());
  const char* byte = picture.pixels().data();
  for (int row = 0; row < picture.height(); ++row)
    for (int column = 0; column < picture.width(); ++column, byte += 2)
      ASSERT_EQ(static_cast<std::uint8_t>(byte[0]) + 256 * static_cast<std::uint8_t>(byte[1]),
                level_at(picture.frame(), picture.x() + column * picture.step(),
                         picture.y() + row * picture.step()));
}

class Pictures : public testing::Test {
 protected:
  void start(const std::string& rules) {
    std::filesystem::create_directory(daemon.dir / "clip");
    for (int frame = 0; frame < frames; ++frame) {
      std::ofstream file(daemon.dir / fmt::format("clip/{}.pgm", frame));
      file << fmt::format("P5 {} {} 65535\n", width, height);
      for (int i = 0; i < width * height; ++i) {
        const int level = level_at(frame, i % width, i / width);
        file << static_cast<char>(level >> 8) << static_cast<char>(level);
      }
    }
    daemon.start(
        "source = 'file:clip'\nloop = true\nfps = 100\nring = 3000\npre = 20\npost = 5\n"
        "learn = 10\n" +
        rules);
    daemon.await([](const json& camera) { return camera.at("frames") > 30; });
    viewer.emplace(daemon);
  }

  v1::Sighting sighting_of(const std::string& rule) {
    const v1::Reply reply = viewer->ask("preview {}");
    for (const v1::Sighting& sighting : reply.preview().sightings())
      if (sighting.rule() == rule) return sighting;
    throw Error("no sighting of {}", rule);
  }

  Served daemon;
  std::optional<Viewer> viewer;
};

TEST_F(Pictures, APreviewHoldsThePartAskedFor) {
  start("");
  expect_property([&] {
    const int x = pick(0, width - 1);
    const int y = pick(0, height - 1);
    const int across = pick(1, width - x);
    const int down = pick(1, height - y);
    const int side = pick(1, 60);
    const v1::Picture picture =
        viewer
            ->ask(fmt::format("preview {{max_side: {} region: [{}, {}, {}, {}]}}", side, x, y,
                              across, down))
            .preview()
            .picture();
    RC_ASSERT(picture.x() == x && picture.y() == y && picture.frame_width() == width);
    RC_ASSERT(std::max(picture.width(), picture.height()) <= side);
    RC_ASSERT(picture.width() == (across - 1) / picture.step() + 1);
    RC_ASSERT(picture.height() == (down - 1) / picture.step() + 1);
    expect_true_pixels(picture);
  });
  for (const char* region :
       {"1", "0, 0, 0, 4", "-1, 0, 4, 4", "40, 0, 9, 4", "2147483647, 0, 2147483647, 1"})
    EXPECT_EQ(viewer->ask(fmt::format("preview {{region: [{}]}}", region)).error().code(),
              v1::Error::INVALID);
}

TEST_F(Pictures, SightingsShowTheSpotTheCellsAndTheLine) {
  start(
      "rule.brightness = {above = 50000, action = 'none', region = [8, 0, 16, 32]}\n"
      "rule.uniformity = {grid = [3, 1], region = [0, 8, 48, 4], ignore = [[32, 8, 16, 4]]}\n"
      "rule.laser = {region = [4, 4, 8, 24], ignore = [[4, 4, 1, 24]]}\n");
  EXPECT_THAT(sighting_of("brightness").where(), ElementsAre(8, 16, 16, 8));
  EXPECT_THAT(sighting_of("uniformity").cells(),
              ElementsAre(1000 + 20 * 7.5 + 9.5, 1000 + 20 * 23.5 + 9.5, testing::IsNan()));
  const v1::Sighting laser = sighting_of("laser");
  ASSERT_EQ(laser.line_size(), 8);
  EXPECT_TRUE(std::isnan(laser.line(0)));
  EXPECT_THAT(std::vector(laser.line().begin() + 1, laser.line().end()), Each(line_row));
}

TEST_F(Pictures, AHistogramIsTheRulesOwn) {
  start("rule.histogram = {bins = 2, region = [0, 16, 48, 16], ignore = [[0, 16, 8, 16]]}\n");
  v1::Histogram histogram;
  daemon.await([&](const json&) {
    histogram = viewer->ask("histogram {rule: 'histogram'}").histogram();
    return histogram.background_size() > 0;
  });
  EXPECT_THAT(histogram.counts(), ElementsAre(600, 40));
  EXPECT_THAT(histogram.background(), ElementsAre(600, 40));
  EXPECT_THAT(histogram.tolerance(), ElementsAre(testing::FloatEq(8 * std::sqrt(600.F)),
                                                 testing::FloatEq(8 * std::sqrt(40.F))));
  EXPECT_EQ(viewer->ask("histogram {rule: 'none'}").error().code(), v1::Error::NOT_FOUND);
}

TEST_F(Pictures, ARecordingIsReadInAnyOrder) {
  start("");
  const v1::Event event = viewer->ask("record {frames: 7}").event();
  const auto read = [&](const std::string& name, int index) {
    return viewer->ask(fmt::format("frame {{name: '{}' index: {}}}", name, index));
  };
  for (const int index : {6, 0, 3, 2}) {
    const v1::Picture picture = read(event.name(), index).picture();
    EXPECT_EQ(picture.frame(), event.first() + index);
    EXPECT_EQ(picture.time() == event.time(), index == 0);
    expect_true_pixels(picture);
  }
  for (const int index : {-1, 7})
    EXPECT_EQ(read(event.name(), index).error().code(), v1::Error::NOT_FOUND);
  EXPECT_EQ(read(event.path(), 0).error().code(), v1::Error::INVALID);
}

}  // namespace
}  // namespace camtrig::test
