#include <cstdlib>

#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::HasSubstr;
using Options = std::vector<std::string>;

void expect_as_ffmpeg(const std::filesystem::path& path, std::size_t frames,
                      const std::string& pixel_format = "gray") {
  const Clip clip = read_clip(path);
  EXPECT_EQ(clip.error, "");
  EXPECT_EQ(clip.stamps.size(), frames) << path;
  EXPECT_TRUE(bytes_from(clip.values, clip.info.layout.bits) ==
              decoded_by_ffmpeg(path, pixel_format))
      << path;
}

TEST(Video, WholeFilesMatchFfmpegAndCutOnesFail) {
  const std::vector<std::pair<std::string, Options>> cases{{"a.mp4", {"-movflags", "faststart"}},
                                                           {"a.mkv", {}},
                                                           {"a.avi", {"-c:v", "mjpeg"}},
                                                           {"a.y4m", {}},
                                                           {"a.wmv", {}},
                                                           {"a.flv", {}},
                                                           {"a.ogv", {}},
                                                           {"a.gif", {}},
                                                           {"a.ts", {}}};
  const TempDir dir;
  for (const auto& [name, options] : cases) {
    make_with_ffmpeg(dir / name, 30, options);
    expect_as_ffmpeg(dir / name, 30);
    resize_file(dir / name, file_size(dir / name) - 1200);
    EXPECT_THAT(read_clip(dir / name).error, HasSubstr("truncated")) << name;
  }
}

TEST(Video, AnAviThatLacksWholeFramesFails) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.avi", 30, {"-c:v", "rawvideo", "-pix_fmt", "gray"});
  const std::string whole = read_file(dir / "a.avi");
  const std::size_t frame_20 = whole.find("movi") + 4 + 20 * (8 + 96 * 64);
  write_file(dir / "cut.avi", whole.substr(0, frame_20));
  write_file(dir / "holed.avi", std::string(whole).replace(frame_20, 100, 100, '\0'));
  const Clip cut = read_clip(dir / "cut.avi");
  EXPECT_EQ(cut.stamps.size(), 20U);
  EXPECT_THAT(cut.error, HasSubstr("truncated"));
  EXPECT_THAT(read_clip(dir / "holed.avi").error, HasSubstr("damaged"));
}

TEST(Video, EditListsRotationAndUnevenTimesAreNoDamage) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.mp4", 30);
  ffmpeg({"-ss", "0.5", "-i", dir / "a.mp4", "-c", "copy", "-metadata:s:v", "rotate=90",
          dir / "edited.mp4"});
  expect_as_ffmpeg(dir / "edited.mp4", 15);
  EXPECT_EQ(open_reader(dir / "edited.mp4")->info().frames, 15);
  make_with_ffmpeg(dir / "uneven.avi", 10, {"-vf", "setpts=N*N/30/TB", "-fps_mode", "passthrough"});
  expect_as_ffmpeg(dir / "uneven.avi", 10);
}

TEST(Video, DepthAndRateStay) {
  const TempDir dir;
  for (const auto& [stored, grey] :
       {std::pair{"yuv420p10le", "gray10le"}, {"gray16le", "gray16le"}}) {
    make_with_ffmpeg(dir / "a.mkv", 3, {"-c:v", "ffv1", "-pix_fmt", stored}, "30000/1001");
    expect_as_ffmpeg(dir / "a.mkv", 3, grey);
  }
  EXPECT_EQ(open_reader(dir / "a.mkv")->info().fps, 30000.0 / 1001);

  make_with_ffmpeg(dir / "fast.mkv", 100, {"-c:v", "ffv1"}, "5000");
  const Clip fast = read_clip(dir / "fast.mkv");
  EXPECT_EQ(fast.error, "");
  EXPECT_EQ(fast.stamps.size(), 100U);
  EXPECT_EQ(fast.info.fps, 5000);
}

TEST(Video, RealFootageMatchesFfmpeg) {
  for (const auto& [name, frames] : {std::pair{"road.avi", 374}, {"drop_flicker.avi", 182}}) {
    const auto path = public_data(std::filesystem::path("footage") / name);
    if (!path) GTEST_SKIP() << "no public data";
    expect_as_ffmpeg(*path, frames);
  }
}

TEST(Video, ANameIsOnlyANameAndAPlaylistIsRefused) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.avi", 2);
  write_file(dir / "list", "ffconcat version 1.0\nfile a.avi\n");
  EXPECT_THAT(read_clip(dir / "list").error, HasSubstr("neither an image nor a video"));
  const auto before = std::filesystem::current_path();
  current_path(dir.path());
  for (const char* name : {"-y $(x) %03d.cine", "concat:a.avi|a.avi"}) {
    std::filesystem::copy_file("a.avi", name);
    EXPECT_EQ(read_clip(name).stamps.size(), 2U) << name;
  }
  current_path(before);
}

TEST(Video, SaysHowToGetFfmpeg) {
  const TempDir dir;
  write_file(dir / "a.avi", "RIFF");
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
  const char* found = std::getenv("PATH");
  ASSERT_NE(found, nullptr);
  const std::string path = found;
  setenv("PATH", dir.path().c_str(), 1);
  const std::string error = read_clip(dir / "a.avi").error;
  setenv("PATH", path.c_str(), 1);
  // NOLINTEND(concurrency-mt-unsafe)
  EXPECT_THAT(error, HasSubstr("apt install ffmpeg"));
}

TEST(Video, BareJpegFramesAreAClipWithoutARate) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.mjpeg", 5);
  const Clip clip = read_clip(dir / "a.mjpeg");
  EXPECT_EQ(clip.error, "");
  EXPECT_EQ(clip.stamps.size(), 5);
  EXPECT_FALSE(clip.info.fps);
}

TEST(Video, ACutFileSaysHowManyFramesAreMissing) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.avi", 20, {"-c:v", "rawvideo", "-pix_fmt", "gray"});
  resize_file(dir / "a.avi", file_size(dir / "a.avi") - 96 * 64 * 9 / 2);
  const Clip clip = read_clip(dir / "a.avi");
  EXPECT_EQ(clip.stamps.size(), 15);
  EXPECT_THAT(clip.error, HasSubstr("5 of its 20 frames are missing"));
}

}  // namespace
}  // namespace camtrig::test
