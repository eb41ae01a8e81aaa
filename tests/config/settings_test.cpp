#include "daemon/settings/settings.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::HasSubstr;

class SettingsFile : public testing::Test {
 protected:
  Settings load(const std::string& text, SettingsInput input = {}) const {
    input.file = dir / "rig.toml";
    write_file(dir / "rig.toml", text);
    return load_settings(input);
  }

  std::string refusal(const std::string& text, const SettingsInput& input = {}) const {
    return error_of<UsageError>([&] { load(text, input); });
  }

  TempDir dir;
};

TEST_F(SettingsFile, TheLastValueGivenWins) {
  expect_property([&] {
    int last = pick(0, 99);
    const std::string file = fmt::format("[camera.left]\npre = {}\npost = 7", last);
    SettingsInput input;
    for (int count = pick(0, 3); count > 0; --count) {
      last = pick(0, 99);
      input.assignments.push_back(fmt::format("{}pre={}", pick(0, 1) ? "camera.left." : "", last));
    }
    const CameraSettings camera = load(file, input).cameras.at(0);
    RC_ASSERT(camera.pre.frames(1) == last);
    RC_ASSERT(camera.post.frames(1) == 7);
  });
}

TEST_F(SettingsFile, PathsAreRelativeToWhereTheyAreGiven) {
  const std::string file = "source = 'file:a.cine'\nrecording.dir = 'out'";
  EXPECT_EQ(load(file).recording.dir, dir / "out");
  EXPECT_EQ(load(file).cameras.at(0).source.file(), (dir / "a.cine").string());
  EXPECT_EQ(load(file, {.assignments = {"recording.dir=out"}}).recording.dir, "out");
}

TEST_F(SettingsFile, MayComeFromAWindowsEditor) {
  const Settings settings = load("\xef\xbb\xbf[camera.main]\r\npre = \"2s\"\r\n");
  EXPECT_EQ(settings.cameras.at(0).pre, config::seconds(2));
}

TEST_F(SettingsFile, CamerasKeepTheirOrderAndShortKeysNeedOneChosen) {
  const std::string file = "[camera.top]\n[camera.side]\n";
  EXPECT_THAT(load(file).cameras,
              testing::ElementsAre(testing::Field(&CameraSettings::name, "top"),
                                   testing::Field(&CameraSettings::name, "side")));
  EXPECT_THAT(refusal(file, {.assignments = {"pre=1"}}), HasSubstr("one of top, side"));
  const Settings side = load(file, {.assignments = {"pre=1"}, .camera = "side"});
  ASSERT_EQ(side.cameras.size(), 1);
  EXPECT_EQ(side.cameras[0].pre.frames(1), 1);
}

TEST_F(SettingsFile, AMistypedKeyNamesTheRightOne) {
  expect_property([&] {
    const auto key = *rc::gen::element<std::string>("source", "extend", "max_length", "learn");
    const auto at = pick<std::size_t>(0, key.size() - 1);
    const auto mistyped = fmt::format("{}q{}", key.substr(0, at), key.substr(at + pick(0, 1)));
    RC_ASSERT(refusal(mistyped + " = 1").find("nearest is camera.main." + key) !=
              std::string::npos);
  });
}

TEST_F(SettingsFile, APathThatNobodyMeansIsRefused) {
  for (const char* path : {R"("out\test")", R"('out\test')", R"('D:\out')", R"("D:\out")"})
    EXPECT_THAT(refusal(fmt::format("recording.dir = {}", path)), HasSubstr("with / between"));
  EXPECT_THAT(refusal("jobs.roots = ['~/data']"), HasSubstr("home folder in full"));
  EXPECT_THAT(refusal("", {.assignments = {"recording.dir=~/out"}}), HasSubstr("home folder"));
  EXPECT_THAT(refusal("", {.assignments = {"recording.dir=“out”"}}), HasSubstr("straight quotes"));
  EXPECT_EQ(load("", {.assignments = {R"(recording.dir=a\b)"}}).recording.dir, R"(a\b)");
}

TEST_F(SettingsFile, ACommonSlipIsToldItsCure) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"pre = “1s”", "straight quotes"},
      {"fps = 29,97\r\n", "decimal point"},
      {"pre = '0,5s'", "decimal point"},
      {"fps = '1000'", "without quotes"},
      {"extend = True", "small letters"},
      {"pre = 0.5s", "go in quotes"},
      {"source = sim:drop", "go in quotes"},
      {std::string("\xFF\xFEp\0r\0e\0", 8), "save it as UTF-8"}};
  for (const auto& [text, cure] : slips) EXPECT_THAT(refusal(text), HasSubstr(cure));
  for (const char* text : {"fps = true", "fps = 1e30", "rule.motion.region = '0,0,8,8'"})
    EXPECT_THAT(refusal(text), testing::Not(HasSubstr("; ")));
}

TEST_F(SettingsFile, ARefusalSaysWhereAndWhy) {
  EXPECT_THAT(refusal("\npre = true"), HasSubstr("rig.toml:2: camera.main.pre = true: expected"));
  EXPECT_THAT(refusal("\n\npre = 1s"), HasSubstr("rig.toml:3: not valid TOML"));
  EXPECT_THAT(refusal("[camera.'a/b']"), HasSubstr("is not a name"));
  EXPECT_THAT(refusal(std::string(2 << 20, '#')), HasSubstr("over 1 MB"));
  for (const auto& unreadable : {dir / "absent.toml", dir.path()})
    EXPECT_THAT(error_of<UsageError>([&] { load_settings({.file = unreadable}); }),
                HasSubstr("cannot read"));
}

}  // namespace
}  // namespace camtrig::test
