#include <fcntl.h>

#include "formats/cine_writer.hpp"
#include "tests/faults/station.hpp"

namespace camtrig::test {
namespace {

TEST(LongRecording, HoldsAMillionFrames) {
  const TempDir dir;
  const Outcome scan = run(camtrig(
      {"scan", "sim:still", "--out", dir.path(), "--json"},
      {always_true, "sim={width=8,height=8,frames=1000000}", "max_length=1000000", "threads=1"}));
  ASSERT_EQ(scan.status, 0) << scan.err;
  const json info = answer({"info", json::parse(scan.out).at("events").at(0).at("path")});
  EXPECT_EQ(info.at("frames"), 1'000'000);
  EXPECT_EQ(info.at("sidecar"), "matches");
}

/// The file is sparse, and so takes no room: only the frames on either side of 4 GiB are written.
TEST(LongRecording, ReachesPastFourGigabytes) {
  Station station({.layout = make_layout(1024, 1024, 8), .frames = 2});
  std::filesystem::create_directory(station.out);
  WriteBuffers buffers;
  CineWriter writer(
      File(station.out / "main_20270102T080656.123Z_f0.5e1f00c4.cine.part", O_RDWR | O_CREAT),
      station.clip.layout, 100, {}, {}, 5000, 4094);
  std::string pixels;
  for (FrameNumber number = 4094; number < 4098; ++number) {
    const std::vector<std::byte> picture = station.clip.picture(number);
    const FrameView frame{{number}, picture.data()};
    writer.append({&frame, 1}, buffers);
    pixels.append(reinterpret_cast<const char*>(picture.data()), picture.size());
  }
  writer.flush();
  station.start({"ring=100"});
  const json sidecar = station.await_recordings(station.out, 1).at(0);
  EXPECT_GT(std::filesystem::file_size(sidecar.at("path").get<std::string>()), 1ULL << 32);
  EXPECT_TRUE(run({"ffmpeg", "-i", sidecar.at("path"), "-vsync", "0", "-f", "rawvideo", "-"}).out ==
              pixels);
}

}  // namespace
}  // namespace camtrig::test
