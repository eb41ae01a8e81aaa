#include "formats/frame_reader.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/cli/program.hpp"

namespace camtrig::test {
namespace {

using namespace std::string_literals;

class ImageStage : public OnEachBackend {
 protected:
  Words image(const std::string& input, const std::string& out) const {
    return {"run", "image", dir / input, "--out", dir / out, "--backend", GetParam()};
  }

  /// Each frame's bytes.
  std::vector<std::string> frames_of(const std::string& name) const {
    const auto reader = open_reader(dir / name);
    std::vector<std::string> frames;
    std::string frame(reader->info().layout.bytes(), '\0');
    while (reader->read(std::as_writable_bytes(std::span(frame)))) frames.push_back(frame);
    return frames;
  }

  TempDir dir;
};

CAMTRIG_ON_EACH_BACKEND(ImageStage);

TEST_P(ImageStage, TablesListEachFramesFindings) {
  create_directory(dir / "in");
  write_file(dir / "in/0.pgm", "P5 4 2 255\n\x09\x01\x01\x07\x01\x08\x01\x00"s);
  write_file(dir / "in/1.pgm", "P5 4 2 255\n\x02\x02\x02\x02\x02\x02\x02\x30"s);
  const json result = answer(image("in", "o.tif"), {"ops=[minmax, threshold:5, components]"});
  EXPECT_EQ(frames_of("o.tif"), (Words{"\xff\0\0\xff\0\xff\0\0"s, "\0\0\0\0\0\0\0\xff"s}));
  EXPECT_EQ(read_file(dir / "o_components.csv"),
            "frame,x,y,width,height,area,centre_x,centre_y\n0,0,0,2,2,2,0.500,0.500\n"
            "0,3,0,1,1,1,3.000,0.000\n1,3,1,1,1,1,3.000,1.000\n");
  EXPECT_EQ(read_file(dir / "o_minmax.csv"),
            "frame,min,min_x,min_y,max,max_x,max_y\n0,0,3,1,9,0,0\n1,2,0,0,48,3,1\n");
  EXPECT_EQ(result.at("components"), 3);
  EXPECT_EQ(result.at("max_frame"), 1);
}

TEST_P(ImageStage, DarkIsTheMeanOfItsClipAndMustFit) {
  create_directory(dir / "dark");
  write_file(dir / "dark/0.pgm", "P5 2 1 255\n\x02\x10");
  write_file(dir / "dark/1.pgm", "P5 2 1 255\n\x04\x10");
  write_file(dir / "in.pgm", "P5 2 1 255\n\x09\x09");
  write_file(dir / "s.toml", "ops = ['dark']\ndark = 'dark'\n");
  Words command = image("in.pgm", "o.png");
  command.insert(command.end(), {"--config", dir / "s.toml", "--force"});
  answer(command);
  EXPECT_EQ(frames_of("o.png"), Words{"\x06\0"s});
  write_file(dir / "in.pgm", "P5 1 2 255\n\x09\x09");
  expect_refusal(camtrig(command), 2, "must be like the input");
}

TEST_P(ImageStage, ARecordingOfSeveralBatchesKeepsItsFramesInOrder) {
  const std::filesystem::path recording = make_recording(dir / "r", 30);
  const std::vector<std::string> original = frames_of(recording);
  answer(image(recording, "o.cine"), {"ops=box:1"});
  EXPECT_EQ(frames_of("o.cine"), original);

  create_directory(dir / "in");
  Words frames;
  for (int i = 0; i < 7; ++i) {
    frames.emplace_back(4096 * 4096, static_cast<char>(i));
    write_file(dir / fmt::format("in/{}.pgm", i), "P5 4096 4096 255\n" + frames.back());
  }
  answer(image("in", "o.tif"), {"ops=erode"});
  EXPECT_TRUE(frames_of("o.tif") == frames);
}

TEST(ImageSettings, WhatCannotWorkIsRefusedWithWhatWould) {
  const TempDir dir;
  const Words command{"run", "image", "sim:still", "--out", dir / "o.tif"};
  expect_refusal(camtrig(command), 2, "ops is not set");
  const std::map<std::string, std::string> causes{{"blur", "the operations are gaussian"},
                                                  {"median:4", "must be odd"},
                                                  {"gaussian:1.5", "whole number"},
                                                  {"box:999", "from 1 to 127"},
                                                  {"otsu:3", "write otsu"},
                                                  {"threshold", "LEVEL is a number"},
                                                  {"threshold:256", "from 0 to 255"},
                                                  {"canny:90:30", "HIGH is a number from 90"},
                                                  {"flat", "needs the setting `flat`"},
                                                  {"[minmax,minmax]", "only once"}};
  for (const auto& [ops, cause] : causes)
    expect_refusal(camtrig(command, {"ops=" + ops}), 2, cause);
  expect_refusal(camtrig(command, {"ops=kernel", "kernel=[[1,2],[3]]"}), 2, "rows of one length");
  expect_refusal(camtrig(command, {"ops=otsu", "kernel=[[1]]"}), 2, "nothing uses it");
  EXPECT_TRUE(is_empty(dir.path()));
}

}  // namespace
}  // namespace camtrig::test
