#include <map>
#include <thread>

#include "daemon/wiring/inputs.hpp"
#include "daemon/wiring/outputs.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using wiring::Readiness;

template <class Holds>
bool eventually(Holds holds) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

TEST(Readiness, NamesEachReasonAndRecovers) {
  Readiness readiness;
  Readiness::Vitals vitals{.patience = 500ms};
  Readiness::Clock::time_point now(1h);
  const auto after = [&](std::chrono::milliseconds time, int frames) {
    vitals.frame += frames;
    return readiness.judge(vitals, now += time);
  };
  for (std::size_t i = 0; i < state_names.size(); ++i) {
    vitals.state = static_cast<State>(i);
    EXPECT_EQ(after(1ms, 1), vitals.state == State::armed ? "ready" : state_names.at(i));
  }
  vitals.state = State::armed;
  EXPECT_EQ(after(499ms, 0), "ready");
  EXPECT_EQ(after(1ms, 0), "silent");
  ++vitals.lost;
  EXPECT_EQ(after(1ms, 2), "losing_frames");
  EXPECT_EQ(after(999ms, 1), "losing_frames");
  EXPECT_EQ(after(1ms, 1), "ready");
  ++vitals.faults;
  EXPECT_EQ(after(1ms, 1), "wiring_fault");
  EXPECT_EQ(after(1s, 1), "ready");
}

/// The test's thread stands for the deciding thread.
class OutputLines : public testing::Test {
 protected:
  struct Line {
    std::atomic<bool> active = false;
    std::atomic<int> rises = 0;
    std::atomic<bool> broken = false;
  };

  void open() {
    outputs.emplace(camera, wiring::Gpio{.output = [this](const std::string& name) {
                      return [&line = lines[name]](bool active) {
                        if (!line.active.exchange(active) && active) ++line.rises;
                        return !line.broken;
                      };
                    }});
  }

  void decide(bool fires = false, State state = State::armed) {
    outputs->observe({{frame++}, rules, verdicts, 1, fires, state});
  }

  bool runs_until_ready_is(bool wanted) {
    return eventually([&] {
      decide();
      return lines["ready"].active == wanted;
    });
  }

  CameraSettings camera{.wiring = {.output = {.trigger_line = "trigger",
                                              .ready_line = "ready",
                                              .heartbeat_line = "heartbeat",
                                              .alarms = {"laser", "flicker", any_alarm},
                                              .alarm_lines = {"laser", "flicker", "any"},
                                              .period = 2ms,
                                              .timeout = 1h}}};
  std::vector<Rule> rules{{.name = "flicker", .action = Action::alarm}};
  std::vector<Verdict> verdicts{1};
  FrameNumber frame = 0;
  std::map<std::string, Line> lines;
  std::optional<wiring::Outputs> outputs;
};

TEST_F(OutputLines, PulseFromTheDecidingThreadAtEachEvent) {
  open();
  decide();
  for (int event = 1; event <= 3; ++event) {
    EXPECT_EQ(lines["trigger"].rises, event - 1);
    decide(true);
    EXPECT_EQ(lines["trigger"].rises, event);
    ASSERT_TRUE(eventually([&] { return !lines["trigger"].active; }));
    // The pulse is over for certain once the thread that ended it has gone on to something else.
    const int beats = lines["heartbeat"].rises;
    ASSERT_TRUE(eventually([&] { return lines["heartbeat"].rises > beats; }));
  }
}

TEST_F(OutputLines, ReadyAndTheHeartbeatStopWhenTheDecidingThreadHangs) {
  camera.wiring.output.timeout = 20ms;
  open();
  ASSERT_TRUE(eventually([&] {
    decide();
    return lines["heartbeat"].rises >= 3 && lines["ready"].active;
  }));
  EXPECT_TRUE(eventually([&] { return !lines["ready"].active && !lines["heartbeat"].active; }));
  EXPECT_TRUE(runs_until_ready_is(true));
}

TEST_F(OutputLines, ReadyDropsAtDisarmingAtTheEndAndAtExit) {
  open();
  ASSERT_TRUE(runs_until_ready_is(true));
  decide(false, State::disarmed);
  EXPECT_TRUE(eventually([&] { return !lines["ready"].active; }));
  ASSERT_TRUE(runs_until_ready_is(true));
  outputs->note(StateChange{State::failed, frame});
  EXPECT_TRUE(eventually([&] { return !lines["ready"].active; }));
  ASSERT_TRUE(runs_until_ready_is(true));
  outputs.reset();
  for (const auto& [name, line] : lines) EXPECT_FALSE(line.active) << name;
}

TEST_F(OutputLines, ReadyDropsWhileFramesAreLost) {
  open();
  ASSERT_TRUE(runs_until_ready_is(true));
  EXPECT_TRUE(eventually([&] {
    ++frame;
    decide();
    return !lines["ready"].active;
  }));
}

TEST_F(OutputLines, ReadyDropsWhileALineFails) {
  open();
  ASSERT_TRUE(runs_until_ready_is(true));
  lines["any"].broken = true;
  EXPECT_TRUE(runs_until_ready_is(false));
}

TEST_F(OutputLines, ShowAnAlarmOfOneFrame) {
  open();
  verdicts[0].run_start = frame;
  decide();
  verdicts[0].run_start.reset();
  decide();
  EXPECT_TRUE(eventually([&] { return lines["any"].rises == 1 && !lines["any"].active; }));
  EXPECT_EQ(lines["flicker"].rises, 1);
  EXPECT_EQ(lines["laser"].rises, 0);
}

TEST(InputLine, SummonsForEachEdgesInstantWithoutItsBouncesAndReportsAFault) {
  const auto group = std::make_shared<Group>();
  Group::Inbox inbox("main");
  group->enrol(inbox);
  const std::vector edges{1000ms, 1001ms, 1099ms, 1100ms};
  std::size_t next = 0;
  const wiring::InputLine line = [&](std::chrono::milliseconds) {
    if (next == edges.size()) throw Error("unplugged");
    return UtcTime(edges[next++]);
  };
  std::atomic<bool> faulty = false;
  const wiring::Inputs inputs(
      {.wiring = {.input = {.line = "door"}}}, group, [&] { faulty = true; },
      {.input = [&](const std::string&) { return wiring::InputLine(line); }});
  ASSERT_TRUE(eventually([&] { return faulty.load(); }));
  std::vector<Summons> summonses;
  group->collect(inbox, summonses);
  ASSERT_EQ(summonses.size(), 2);
  EXPECT_EQ(summonses[0].instant, UtcTime(1000ms));
  EXPECT_EQ(summonses[1].instant, UtcTime(1100ms));
  EXPECT_EQ(summonses[1].causes.at(0).rule, "input.line");
}

}  // namespace
}  // namespace camtrig::test
