// The real binary, as daemon and as client.

#include <unistd.h>

#include <csignal>
#include <regex>

#include "processing/jobs/processes.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/cli/program.hpp"
#include "tests/jobs/workshop.hpp"

namespace camtrig::test {
namespace {

class JobDaemon : public Workshop {
 protected:
  void TearDown() override {
    open_gate();
    if (daemon) stop(SIGTERM);
  }

  void write_settings(const std::string& more) const {
    write_file(dir / "rig.toml", fmt::format(R"(
recording.dir = "recordings"
camera.main = {{source = "sim:still", fps = 100, pre = 2, post = 2, sim = {{width = 64, height = 48}}}}
[jobs]
dir = "jobs"
roots = ["data"]
plugins = ["{}"]
give_way = false
{})",
                                             setup.settings.plugins.at(0).native(), more));
  }

  /// On the same port each time.
  void start(const std::string& more_settings = "") {
    write_settings(more_settings);
    daemon.emplace(
        camtrig({"serve", dir / "rig.toml", "--backend", backend}, {"control.listen=" + server}));
    const std::string log = daemon->await_log("listening on");
    std::smatch address;
    ASSERT_TRUE(std::regex_search(log, address, std::regex("listening on ([0-9.:]+)"))) << log;
    server = address[1];
  }

  int stop(int signal) {
    daemon->signal(signal);
    const int status = daemon->finish().status;
    daemon.reset();
    return status;
  }

  Words to_daemon(Words words) const {
    words.insert(words.end(), {"--server", server});
    return words;
  }
  json ask(const Words& words) const { return answer(to_daemon(words)); }
  Words submission(const std::string& output, const Words& more = {}) const {
    Words words{"job", "submit", "puppet", data / "in", "--out", data / output};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::optional<Process> daemon;
  std::string backend = "cpu";
  std::string server = "127.0.0.1:0";
};

TEST_F(JobDaemon, CopiesSettingsAndResolvesPathsWhereTheyWereGiven) {
  start("workers = 0");
  EXPECT_EQ(ask({"job", "list"}), json::parse(R"({"jobs": []})"));
  EXPECT_FALSE(exists(dir / "jobs"));
  create_directories(data / "sub");
  write_file(data / "sub/more", " more");
  write_file(data / "sub/stage.toml", "tail = 'more'\ntext = 'lost'");
  Words command = camtrig(to_daemon({"job", "submit", "puppet", "in", "--out", "out", "--config",
                                     "sub/stage.toml", "--set", "text=007", "--json"}));
  command.insert(command.begin(), {"env", "--chdir", data});
  const json job = json::parse(run(command).out);
  EXPECT_EQ(job.at("id"), 1);
  EXPECT_EQ(job.at("state"), "queued");
  remove(data / "sub/stage.toml");

  write_settings("workers = 1");
  daemon->signal(SIGHUP);
  const json ended = ask({"job", "wait", "1"});
  EXPECT_EQ(ended.at("state"), "done");
  EXPECT_EQ(ended.at("result").at("stage"), "puppet");
  EXPECT_EQ(read_file(data / "out"), "input more007");
  EXPECT_THAT(run(camtrig(to_daemon({"job", "log", "1"}))).out, HasSubstr("attempt 1 starts"));
  EXPECT_THAT(daemon->await_log("job 1 (puppet) is done"), HasSubstr("submitted job 1"));
}

TEST_F(JobDaemon, RefusesWhatCannotWork) {
  start();
  for (const auto& [words, cause] :
       {std::pair{submission("../out"), "jobs.roots"},
        {submission("out", {"--set", "act=dance"}), "expected one of copy"},
        {submission("out", {"--time-limit", "5"}), "expected a time"},
        {submission("\xff"), "not UTF-8"},
        {{"job", "show", "1"}, "no job 1"},
        {{"set", "jobs.roots=['/']"}, "jobs.roots"}})
    expect_refusal(camtrig(to_daemon(words)), 2, cause);
  EXPECT_FALSE(exists(dir / "jobs"));
}

TEST_F(JobDaemon, KeepsCapturingWhileJobsFailAndAreCancelled) {
  start();
  ask(submission("a", {"--set", "act=crash"}));
  ask(submission("b", {"--set", "act=eat", "--memory-limit", "100MB"}));
  ask(submission("c", {"--set", gated(), "--time-limit", "100ms"}));
  for (const char* id : {"1", "2", "3"}) {
    const Outcome outcome = run(camtrig(to_daemon({"job", "wait", id, "--json"})));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(json::parse(outcome.out).at("state"), "failed");
  }
  ask({"job", "retry", "3", "--time-limit", "1h"});
  await("progress", [&] { return ask({"job", "show", "3"}).at("progress") == 0.5; });
  EXPECT_EQ(ask({"job", "cancel", "3"}).at("state"), "cancelled");
  EXPECT_EQ(ask({"job", "list", "--state", "failed"}).at("jobs").size(), 2);
  EXPECT_EQ(ask({"job", "list", "--last", "1"}).at("jobs").at(0).at("id"), 3);
  ask({"record", "--frames", "3"});
  EXPECT_EQ(stop(SIGTERM), 0);
}

TEST_F(JobDaemon, ReplacesAnOutputAtARetryOnlyIfForced) {
  start("workers = 0");
  ask(submission("out"));
  write_file(data / "out", "taken");
  write_settings("workers = 1");
  daemon->signal(SIGHUP);
  EXPECT_THAT(run(camtrig(to_daemon({"job", "wait", "1"}))).err, HasSubstr("--force"));
  ask({"job", "retry", "1"});
  EXPECT_THAT(run(camtrig(to_daemon({"job", "wait", "1"}))).err, HasSubstr("--force"));
  ask({"job", "retry", "1", "--force"});
  EXPECT_EQ(ask({"job", "wait", "1"}).at("state"), "done");
  EXPECT_EQ(read_file(data / "out"), "input");
}

TEST_F(JobDaemon, AdoptsRunningJobsAfterAKill) {
  start("workers = 1");
  ask(submission("a", {"--set", gated(), "--set", in_ledger()}));
  ask(submission("b", {"--set", in_ledger()}));
  await_start(1);
  stop(SIGKILL);
  start("workers = 1");
  await("progress", [&] { return ask({"job", "show", "1"}).at("progress") == 0.5; });
  EXPECT_EQ(ask({"job", "show", "2"}).at("state"), "queued");
  stop(SIGKILL);
  open_gate();
  await("the output", [&] { return exists(data / "a"); });
  start("workers = 1");
  EXPECT_EQ(ask({"job", "wait", "1"}).at("attempts"), 1);
  EXPECT_EQ(ask({"job", "wait", "2"}).at("state"), "done");
  EXPECT_EQ(starts().size(), 2);
}

TEST_F(JobDaemon, StartsAJobAfreshWhenAllWasKilled) {
  start();
  ask(submission("a", {"--set", gated(), "--set", in_ledger()}));
  await_start(1);
  const std::vector<pid_t> family = jobs::descendants(getpid());
  for (const int signal : {SIGSTOP, SIGKILL})
    for (const pid_t process : family) kill(process, signal);
  stop(SIGKILL);
  start();
  EXPECT_EQ(await_start(2).company, "alone");
  open_gate();
  EXPECT_EQ(ask({"job", "wait", "1"}).at("attempts"), 2);
  EXPECT_EQ(read_file(data / "a"), "input");
}

// Each kill falls at another point of a job's start, run or end.
TEST_F(JobDaemon, RunsEachJobOnceHoweverOftenItIsKilled) {
  constexpr int count = 12;
  start("workers = 0");
  for (int i = 0; i < count; ++i) ask(submission(std::to_string(i), {"--set", in_ledger()}));
  for (int round = 0; round < 12; ++round) {
    stop(SIGKILL);
    write_settings("workers = 1");
    daemon.emplace(camtrig({"serve", dir / "rig.toml", "--backend", backend}));
    daemon->await_log("listening on");
    usleep(round * round * 500);
  }
  stop(SIGKILL);
  start("workers = 1");
  for (int id = 1; id <= count; ++id)
    EXPECT_EQ(ask({"job", "wait", std::to_string(id)}).at("state"), "done");
  EXPECT_THAT(starts(), testing::AllOf(testing::SizeIs(count),
                                       testing::Each(testing::Field(&Start::company, "alone"))));
}

TEST_F(JobDaemon, GivesJobsTheCardOnlyWhileNoCameraIsArmedOnIt) {
  if (const std::string absence = error_of(gpu::card_name); !absence.empty()) {
    ASSERT_EQ(std::getenv("CAMTRIG_REQUIRE_GPU"), nullptr);  // NOLINT(concurrency-mt-unsafe)
    GTEST_SKIP() << absence;
  }
  backend = "gpu";
  start();
  ask(submission("a", {"--set", gated(), "--set", in_ledger()}));
  await_start(1);
  EXPECT_THAT(ask({"job", "show", "1"}).at("note").get<std::string>(),
              HasSubstr("a camera is armed"));
  ask({"disarm"});
  daemon->await_log("disarmed");
  ask(submission("b", {"--set", gated(), "--set", in_ledger()}));
  await_start(2);
  EXPECT_EQ(ask({"job", "show", "2"}).at("note"), "");
  ask({"arm"});
  await_start(3);
  open_gate();
  EXPECT_EQ(ask({"job", "wait", "1"}).at("attempts"), 1);
  EXPECT_EQ(ask({"job", "wait", "2"}).at("attempts"), 2);
}

TEST_F(JobDaemon, QueuesAChainForEachRecordingOfItsRule) {
  start(R"(
[jobs.chain.review]
rules = ["manual"]
step.puppet = {suffix = "_copy.cine", set.text = ""}
step.second = {stage = "puppet", suffix = ".txt", set.tail = "data/in"}
[jobs.chain.other]
rules = ["motion"]
step.puppet.suffix = ".bin"
)");
  const std::filesystem::path recording = ask({"record", "--frames", "3"}).at("path");
  await("the chain", [&] { return ask({"job", "list"}).at("jobs").size() == 2; });
  const json last = ask({"job", "wait", "2"});
  EXPECT_EQ(last.at("after"), 1);
  EXPECT_EQ(last.at("chain"), "review");
  EXPECT_EQ(read_file(dir / "jobs/results/review" / (recording.stem() += ".txt")),
            read_file(recording) + "input");
  EXPECT_FALSE(exists(dir / "jobs/results/other"));
}

TEST_F(JobDaemon, RefusesAChainThatCannotWorkAtTheStart) {
  for (const auto& [chain, cause] :
       {std::pair{"step.pupet.suffix = '.a'", "jobs.chain.c.step.pupet: there is no stage"},
        {"step.puppet = {suffix = '.a', set.akt = 1}", "the nearest is act"},
        {"step.puppet = {}", "suffix"},
        {"step.puppet.suffix = '/../a'", "the end of a file's name"},
        {"dir = 'elsewhere'\nstep.puppet.suffix = '.a'", "jobs.roots"},
        {"dir = 'recordings'\nstep.puppet.suffix = '.cine'", "would replace its own input"},
        {"cameras = ['side']", "no camera side"},
        {"", "has no step"}}) {
    write_settings(fmt::format("[jobs.chain.c]\n{}", chain));
    expect_refusal(camtrig({"serve", dir / "rig.toml"}), 2, cause);
  }
}

}  // namespace
}  // namespace camtrig::test
