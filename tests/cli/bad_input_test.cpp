#include "tests/cli/program.hpp"
#include "tests/formats/clips.hpp"

namespace camtrig::test {
namespace {

TEST(BadInput, AFileThatIsNoClip) {
  const TempDir dir;
  write_file(dir / "empty.cine", "");
  write_file(dir / "words.avi", "These are words, and not pictures.\n");
  std::filesystem::create_directory(dir / "folder");
  for (const char* command : {"scan", "histogram", "info"}) {
    expect_refusal(camtrig({command, dir / "absent.tif"}), 1, "No such file");
    expect_refusal(camtrig({command, dir / "empty.cine"}), 1, "is empty");
    expect_refusal(camtrig({command, dir / "words.avi"}), 1, "camtrig reads");
    expect_refusal(camtrig({command, dir / "folder"}), 1, "no images");
  }
}

TEST(BadInput, ATruncatedClipIsNotAClipWithoutEvents) {
  const TempDir dir;
  std::vector clips{make_recording(dir.path(), 60)};
  for (const auto& [name, frames] : {std::pair{"a.avi", 60},
                                     {"a.mkv", 60},
                                     {"a.mp4", 60},
                                     {"a.mjpeg", 61},
                                     {"a.tif", 1},
                                     {"a.png", 1}})
    make_with_ffmpeg(clips.emplace_back(dir / name), frames);
  for (const auto& clip : clips) {
    std::filesystem::resize_file(clip, file_size(clip) * 2 / 3);
    expect_refusal(camtrig({"scan", clip, "--json"},
                           {"fps=30", "rule.brightness={above=254,min_pixels=3000}"}),
                   1, "damaged");
  }
}

TEST(BadInput, AClipThatEndsBeforeTheBackgroundIsLearnt) {
  const TempDir dir;
  expect_refusal(camtrig({"scan", "sim:still"}, {"sim.frames=5"}), 1, "not judged");
  expect_refusal(camtrig({"scan", "sim:still", "--json"}, {"sim.frames=50", "learn=60"}), 1,
                 "not judged");
  const Outcome demo =
      run(camtrig({"demo"}, {"sim.frames=5", "recording.dir=" + dir.path().string()}));
  EXPECT_EQ(demo.status, 1);
  EXPECT_EQ(demo.out, "");
}

TEST(BadInput, ASettingThatCannotWork) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rule.motion.region=[200,0,100,10]", "outside the 256x256 frame"},
      {"ring=900TB", "does not fit in memory"},
      {"ring=1", "too small"},
      {"rule.motion.enabled=false", "no rule is enabled"},
      {"rule.manual.kind=motion", "triggered by hand"},
      {"psot=1", "the nearest is camera.main.post"},
      {"pre=" + std::string(5000, 'x'), "expected a time"},
      {"pre", "KEY=VALUE"}};
  for (const auto& [setting, cause] : cases)
    expect_refusal(camtrig({"scan", "sim:still"}, {setting}), 2, cause);
}

TEST(BadInput, AWrongCommandLine) {
  expect_refusal(camtrig({"scna"}), 2, "no command scna");
  expect_refusal(camtrig({"scan"}), 2, "INPUT");
  expect_refusal(camtrig({"scan", "sim:still", "--out", ""}), 2, "empty");
  expect_refusal(camtrig({"scan", "sim:still", "--json", "--csv", "/dev/stdout"}), 2,
                 "standard output");
  expect_refusal(camtrig({"histogram", "sim:still", "--bins", "257"}), 2, "256 levels");
  expect_refusal(camtrig({"serve"}), 2, "source is not set");
}

TEST(BadInput, AnOutputThatCannotBeUsed) {
  const TempDir dir;
  const auto clip = make_recording(dir.path(), 20);
  expect_refusal(camtrig({"scan", clip, "--out", clip}), 1, "cannot save recordings");
  expect_refusal(camtrig({"scan", clip, "--csv", clip}), 2, "would overwrite the input");
  expect_refusal(camtrig({"scan", clip, "--csv", dir / "absent/a.csv"}), 1, "cannot write");
}

TEST(BadInput, TheGpuWhereThereIsNone) {
  Words command = camtrig({"scan", "sim:still", "--backend", "gpu"});
  command.insert(command.begin(), {"env", "CUDA_VISIBLE_DEVICES="});
  expect_refusal(command, 1, "there is no GPU");
}

}  // namespace
}  // namespace camtrig::test
