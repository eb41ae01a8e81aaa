#include "tests/stages/test_stages.hpp"

namespace camtrig::test {
namespace {

std::map<std::string, json> by_name(const json& list) {
  std::map<std::string, json> stages;
  for (const json& stage : list) stages[stage.at("name")] = stage;
  return stages;
}

TEST(Catalogue, BrokenLibrariesAreNamedAndHideNoOther) {
  const TempDir dir;
  write_file(dir / "text.so", "not a library");
  auto stages = by_name(answer({"stages", "--plugins", test_stages, "--plugins", dir.path()}));
  EXPECT_THAT(stages["text"].at("error"), HasSubstr("cannot be loaded"));
  EXPECT_THAT(stages["future"].at("error"), HasSubstr("version 99"));
  EXPECT_THAT(stages["aborting"].at("error"), HasSubstr("crashed"));
  EXPECT_FALSE(stages["bare"].contains("error"));
  EXPECT_EQ(stages["faulty"].at("summary"), "Misbehaves");
}

TEST(Catalogue, SettingsAreListedWithDefaultsAndPaths) {
  const json settings = answer({"stages", "faulty", "--plugins", test_stages}).at(0).at("settings");
  EXPECT_EQ(settings.at(1), json::parse(R"({"key": "files", "default": null, "is_path": false,
      "accepts": "a whole number from 1 to 99", "help": "Makes the output a folder of so many."})"));
  EXPECT_EQ(settings.at(2).at("is_path"), true);
  EXPECT_EQ(settings.at(3).at("default"), "result");
}

TEST(Catalogue, RunningWhatIsNoStageSaysWhy) {
  const TempDir dir;
  const auto command = [&](const char* stage) {
    return camtrig({"run", stage, "sim:still", "--out", dir / "out", "--plugins", test_stages});
  };
  expect_refusal(command("future"), 1, "build it again");
  expect_refusal(command("aborting"), 1, "crashed");
  expect_refusal(command("../test_stages/bare"), 2, "there are: aborting, bare");
  expect_refusal(camtrig({"stages", "--plugins", dir / "absent"}), 2, "cannot list");
  EXPECT_EQ(names_in(dir.path()), Names{});
}

TEST(Catalogue, AStageNeedsOnlyRun) {
  const TempDir dir;
  const Words bare{"run", "bare", "sim:still", "--out", dir / "out", "--plugins", test_stages};
  expect_refusal(camtrig(bare, {"a=1"}), 2, "has no settings");
  EXPECT_EQ(answer(bare).at("answer"), json({4, 2}));
}

}  // namespace
}  // namespace camtrig::test
