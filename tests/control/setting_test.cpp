#include <csignal>
#include <random>
#include <thread>

#include "daemon/settings/settings.hpp"
#include "pipeline/pipeline.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;

json origin_of(const Served& daemon, const std::string& key) {
  return daemon.ask({"get", key, "--origins"}).at("origin");
}

void await_saved(const Served& daemon, const std::string& text) {
  const auto file = daemon.dir / "out/state/main.changes";
  for (int i = 0; i < 6000 && (!exists(file) || read_file(file).find(text) == std::string::npos);
       ++i)
    std::this_thread::sleep_for(10ms);
}

TEST(Set, ChangesAllOfItsKeysOrNone) {
  const Served daemon(quiet_camera);
  expect_refusal(daemon.command({"set", "pre=7", "rule.motion.region=[0,0,65,1]"}), 2,
                 "outside the 64x48 frame");
  expect_refusal(daemon.command({"set", "pre=7", "psot=7"}), 2, "the nearest is camera.main.post");
  expect_refusal(daemon.command({"set", "pre=7", "source=sim:absent"}), 2, "no simulated scene");
  EXPECT_EQ(daemon.ask({"get", "pre"}), 5);
  daemon.ask({"set", "pre=7", "post=0.1s"});
  EXPECT_EQ(daemon.ask({"get", "pre"}), 7);
  EXPECT_EQ(daemon.ask({"get"}).at("camera.main.post"), "0.1s");
  daemon.process->await_log(R"(set ["pre=7", "post=0.1s"])");
}

TEST(Set, AddsARuleThatFiresAtTheFrameAnsweredAndKeepsTheBackground) {
  const Served daemon(quiet_camera + "extend = false");
  daemon.await_state("armed");
  const json from =
      daemon.ask({"set", always_true, "rule.motion.sensitivity=0.5"}).at("from_frame");
  daemon.process->await_log("saved as");
  EXPECT_EQ(daemon.ask({"events"}).at("events").at(0).at("frame"), from);
  const std::string log = daemon.process->await_log("saved as");
  EXPECT_EQ(log.find("learning the background"), log.rfind("learning the background"));
}

TEST(Set, SurvivesAKillUntilTheFileGivesAnotherValue) {
  Served daemon(quiet_camera);
  const std::string file = read_file(daemon.dir / "rig.toml");
  daemon.ask({"set", "pre=7", "post=8"});
  EXPECT_THAT(origin_of(daemon, "pre"), HasSubstr("changed by"));
  await_saved(daemon, "camera.main.post");
  daemon.stop(SIGKILL);
  EXPECT_EQ(read_file(daemon.dir / "rig.toml"), file);

  std::string edited = quiet_camera;
  daemon.start(edited.replace(edited.find("post = 5"), 8, "post = 6"));
  EXPECT_EQ(daemon.ask({"get", "pre"}), 7);
  EXPECT_EQ(daemon.ask({"get", "post"}), 6);
  daemon.stop(SIGTERM);
  daemon.start(quiet_camera);
  EXPECT_EQ(daemon.ask({"get", "post"}), 5) << "a change that has lapsed stays so";
  daemon.ask({"unset", "pre"});
  EXPECT_EQ(daemon.ask({"get", "pre"}), 5);
  EXPECT_THAT(origin_of(daemon, "pre"), HasSubstr("rig.toml:5"));
  EXPECT_EQ(origin_of(daemon, "extend"), "default");
}

TEST(Set, OutlastsAReloadThatKeepsWhatItReplaced) {
  const Served daemon(quiet_camera);
  daemon.ask({"set", "pre=7", "rule.motion.sensitivity=2"});
  daemon.configure(quiet_camera + "rule.motion.sensitivity = 3");
  daemon.process->signal(SIGHUP);
  daemon.process->await_log("the file was read again");
  EXPECT_EQ(daemon.ask({"get", "pre"}), 7);
  EXPECT_EQ(daemon.ask({"get", "rule.motion.sensitivity"}), 3);
}

TEST(Set, ASavedChangeThatNoLongerWorksRaisesAnAlarmOnItsOwnCameraAlone) {
  std::string cameras = "[camera.a]\n" + quiet_camera + "[camera.b]\n" + quiet_camera;
  Served daemon(cameras);
  daemon.ask({"set", "camera.a.rule.motion.region=[0,0,64,48]", "camera.b.pre=7"});
  daemon.stop(SIGTERM);
  daemon.start(cameras.replace(cameras.find("64"), 2, "32"));
  EXPECT_THAT(daemon.await_state("armed").at("alarm_reasons").at("changes_refused"),
              HasSubstr("outside the 32x48 frame"));
  EXPECT_THAT(read_file(daemon.dir / "out/state/a.changes.refused"), HasSubstr("[0,0,64,48]"));
  EXPECT_EQ(daemon.ask({"get", "camera.b.pre"}), 7);
  daemon.ask({"alarms", "--acknowledge"});
  EXPECT_EQ(run(daemon.command({"status", "--check"})).status, 0);
}

TEST(Set, NoEventOfTheGroupGoesUnlistedWhileACameraRestarts) {
  const std::string member = quiet_camera + "group = 'rig'\n";
  Served daemon("[camera.a]\n" + member + "[camera.b]\n" + member);
  daemon.await_state("armed");
  const Wire setter(daemon.port);
  const Wire trigger(daemon.port);
  constexpr int restarts = 8;
  for (int i = 0; i < restarts; ++i) {
    setter.send(Wire::request(fmt::format("camera: 'b' set {{assign: 'sim.seed={}'}}", 2 + i)));
    std::this_thread::sleep_for(i * 5ms);
    EXPECT_TRUE(trigger.ask("camera: 'a' trigger {}").has_triggered());
    EXPECT_TRUE(setter.receive().value().has_applied());
    daemon.await([](const json& camera) { return camera.at("recording") == 0; });
  }
  const json cameras = json::parse(daemon.stop(SIGTERM).out).at("cameras");
  EXPECT_EQ(cameras.at(0).at("events"), restarts);
  EXPECT_EQ(cameras.at(1).at("events"), restarts);
}

TEST(Set, ARestartFinishesOpenRecordingsAndReportsItsGap) {
  Served daemon(quiet_camera);
  daemon.await_state("armed");
  daemon.ask({"set", "post=60"});
  daemon.ask({"disarm"});
  const json frame = daemon.ask({"trigger"}).at("frame");
  const json applied = daemon.ask({"set", "sim.width=80"}).at("cameras").at(0);
  EXPECT_GT(applied.at("from_frame"), frame.get<int>() + 60);
  EXPECT_GT(applied.at("gap_seconds"), 0);
  EXPECT_EQ(daemon.ask({"events"}).at("events").at(0).at("complete"), true);
  EXPECT_EQ(daemon.await_state("disarmed").at("width"), 80);
  EXPECT_THAT(daemon.ask({"alarms"}).dump(), HasSubstr("restarting for new settings"));

  const json camera = json::parse(daemon.stop(SIGTERM).out).at("cameras").at(0);
  EXPECT_EQ(camera.at("frames"), camera.at("next_frame"));
  EXPECT_EQ(camera.at("events"), 1);
}

TEST(Set, NamesItsCameraAmongSeveral) {
  const Served daemon("[camera.a]\n" + quiet_camera + "[camera.b]\n" + quiet_camera);
  expect_refusal(daemon.command({"set", "pre=7"}), 2, "does not say which camera");
  expect_refusal(daemon.command({"trigger"}), 2, "--camera a");
  expect_refusal(daemon.command({"set", "camera.a.pre=7", "camera.b.pre=9999"}), 2, "ring");
  EXPECT_EQ(daemon.ask({"set", "pre=8", "--camera", "b"}).at("cameras").size(), 1);
  EXPECT_EQ(daemon.ask({"get", "camera.a.pre"}), 5);
  EXPECT_EQ(daemon.ask({"get", "camera.b.pre"}), 8);
  EXPECT_EQ(daemon.ask({"disarm"}).at("cameras").size(), 2);
}

TEST(Set, TheSameChangesAtTheFramesAnsweredGiveTheSameEvents) {
  const std::string camera =
      "source = 'sim:drop+spark+flicker'\nfps = 400\nring = 3000\npre = 3\npost = 4\nmax_length = "
      "50\n"
      "sim = {width = 64, height = 48, frames = 1200}\nrule.motion = {}\nrule.brightness.above = "
      "200\n";
  const Served daemon(camera);
  std::vector<std::pair<FrameNumber, std::string>> changes;
  std::mt19937 random(3);
  const Wire wire(daemon.port);
  while (changes.empty() || changes.back().first < 1200) {
    const std::array choices{
        fmt::format("rule.motion.sensitivity={}", 1 + random() % 6),
        fmt::format("rule.brightness.above={}", 100 + random() % 150),
        fmt::format("rule.motion.region=[0,0,{},48]", random() % 8 == 0 ? 56 : 64),
        fmt::format("post={}", random() % 9)};
    const std::string& change = choices.at(random() % choices.size());
    changes.emplace_back(
        wire.ask(fmt::format("set {{assign: '{}'}}", change)).applied().from_frame(), change);
    std::this_thread::sleep_for(20ms);
  }
  ASSERT_EQ(daemon.await_state("ended").at("lost"), 0);

  SettingsInput input{.file = daemon.dir / "rig.toml"};
  const CameraSettings first = load_camera_settings(input);
  Pipeline replay(first, open_source(first.source, false, ""), {});
  for (const auto& [frame, change] : changes) {
    input.assignments.push_back(change);
    replay.apply(replay.prepare(load_camera_settings(input)).value(), frame);
  }
  replay.start();
  std::set<json> replayed;
  for (bool ended = false; !ended;) {
    for (const Notice& notice : replay.take_notices(1s)) {
      if (const auto* event = std::get_if<Event>(&notice))
        replayed.insert(json{event->trigger.number, event->causes.front().rule, event->frames.first,
                             event->frames.last});
      if (const auto* change = std::get_if<StateChange>(&notice)) ended = is_final(change->state);
    }
  }
  std::set<json> live;
  const json listed = daemon.ask({"events"});
  for (const json& event : listed.at("events"))
    live.insert(json{event.at("frame"), event.at("rule"), event.at("first"), event.at("last")});
  EXPECT_GT(live.size(), 5);
  EXPECT_EQ(live, replayed);
}

}  // namespace
}  // namespace camtrig::test
