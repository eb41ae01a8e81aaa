#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <set>

#include "processing/jobs/processes.hpp"
#include "tests/jobs/workshop.hpp"

namespace camtrig::test {
namespace {

using namespace jobs;
using enum State;
namespace fs = std::filesystem;

using Jobs = QueueWorkshop;

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

TEST_F(Jobs, RunWithProgressLogAndResult) {
  write_file(data / "more", " and more");
  const JobId id = submit("out", {gated(), "tail=more", "text=; $(id) --force '%s'"});
  await("progress", [&] { return queue().find(id).progress == 0.5; });
  await("the state", [&] { return queue().find(id).state == running; });
  EXPECT_FALSE(exists(data / "out"));
  open_gate();

  const Job job = await_end(id);
  EXPECT_EQ(job.state, done) << job.error;
  EXPECT_EQ(read_file(data / "out"), "input and more; $(id) --force '%s'");
  EXPECT_EQ(job.progress, 1);
  EXPECT_EQ(job.attempts, 1);
  EXPECT_TRUE(job.submitted <= job.started && job.started <= job.finished);
  const LogPart log = queue().log(id);
  EXPECT_THAT(log.text, HasSubstr("puppet runs on the"));
  EXPECT_EQ(queue().log(id, log.next_offset).text, "");
  EXPECT_EQ(queue().log(id, -5).text, "done\n");
}

TEST_F(Jobs, APreviewIsTheFirstFrameOfTheOutput) {
  const auto exported = [&](const char* output, const char* range) {
    return await_end(queue().submit({{"export", "sim:drop", data / output}, {{range}}}).id).id;
  };
  exported("first.png", "last=0");
  EXPECT_EQ(queue().preview(exported("clip.tif", "last=3")), read_file(data / "first.png"));
  const JobId text = await_end(submit("text")).id;
  EXPECT_THAT(error_of([&] { queue().preview(text); }), HasSubstr(data / "text"));
}

TEST_F(Jobs, LeaveNoTraceUntilOneIsAccepted) {
  const auto refusal = [&](const Submission& submission) {
    return error_of([&] { queue().submit(submission); });
  };
  Submission submission = puppet("out");
  submission.task.stage = "pupet";
  EXPECT_THAT(refusal(submission), HasSubstr("there is no stage pupet"));
  submission = puppet("out");
  submission.task.input = data / "absent";
  EXPECT_THAT(refusal(submission), HasSubstr("no such file"));
  submission = puppet("out");
  submission.limits.seconds = std::nan("");
  EXPECT_THAT(refusal(submission), HasSubstr("time limit"));
  submission = puppet("out");
  submission.after = 7;
  EXPECT_THAT(refusal(submission), HasSubstr("no job 7"));
  EXPECT_THAT(refusal(puppet("out", {"akt=hang"})), HasSubstr("the nearest is act"));
  EXPECT_THAT(refusal(puppet("out", {"text=" + std::string(200'000, 'x')})), HasSubstr("too long"));
  submission = puppet("in");
  submission.task.force = true;
  EXPECT_THAT(refusal(submission), HasSubstr("its own input"));
  EXPECT_THAT(refusal({{"export", "sim:drop", data / "out.tif", {}, "gpu"}}),
              HasSubstr("no GPU module"));
  write_file(data / "taken", "");
  EXPECT_THAT(refusal(puppet("taken")), HasSubstr("--force"));
  EXPECT_TRUE(queue().list().empty());
  EXPECT_THAT(names_in(dir.path()), ElementsAre("data"));
}

TEST_F(Jobs, StartByPriorityThenInOrder) {
  setup.settings.workers = 0;
  JobId last = 0;
  for (const auto& [name, priority] : {std::pair{"d", -1}, {"b", 0}, {"a", 5}, {"c", 0}}) {
    Submission submission = puppet(name, {in_ledger()});
    submission.priority = priority;
    last = std::max(last, queue().submit(submission).id);
  }
  EXPECT_EQ(queue().find(last).note, "jobs.workers is 0");
  setup.settings.workers = 1;
  apply();
  await_end(1);
  std::string order;
  for (const Start& start : starts()) order += start.output + " " + start.company + ", ";
  EXPECT_EQ(order, "a alone, b alone, c alone, d alone, ");
}

TEST_F(Jobs, AStageThatMisbehavesFailsItsJobAndNothingElse) {
  setup.settings.workers = 6;
  const JobId bystander = submit("good", {gated()});
  struct Fault {
    const char* act;
    Limits limits;
    const char* cause;
    JobId id = 0;
  };
  std::array<Fault, 5> faults{{{"fail", {}, "told to fail"},
                               {"crash", {}, "crashed"},
                               {"hang", {.seconds = 0.5}, "time limit of 0.5s"},
                               {"eat", {.bytes = 100'000'000}, "memory limit of 100.0 MB"},
                               {"spew", {}, "to its log"}}};
  for (Fault& fault : faults) {
    Submission submission = puppet(fault.act, {fmt::format("act={}", fault.act)});
    submission.limits = fault.limits;
    fault.id = queue().submit(submission).id;
  }
  for (const Fault& fault : faults) {
    const Job job = await_end(fault.id);
    EXPECT_EQ(job.state, failed);
    EXPECT_THAT(job.error, HasSubstr(fault.cause));
  }
  open_gate();
  EXPECT_EQ(await_end(bystander).attempts, 1);
  EXPECT_THAT(names_in(data), ElementsAre("good", "in"));
  EXPECT_THAT(descendants(getpid()), testing::IsEmpty());
}

TEST_F(Jobs, NoProcessOutlivesItsJob) {
  EXPECT_EQ(await_end(submit("first", {"act=stray", in_ledger()})).state, done);
  await_end(submit("second", {in_ledger()}));
  EXPECT_EQ(await_start(2).company, "alone");
}

TEST_F(Jobs, FailIfTheirSupervisorIsKilled) {
  const JobId id = submit("out", {gated(), in_ledger()});
  const Start start = await_start(1);
  kill(descendants(getpid()).at(0), SIGKILL);
  EXPECT_THAT(await_end(id).error, HasSubstr("supervisor was killed by signal 9"));
  EXPECT_TRUE(is_gone(start.process));
}

TEST_F(Jobs, CancelAndRetryCarryOverToFollowers) {
  const JobId first = submit("a", {gated(), in_ledger()});
  Submission next = puppet("b", {"text=!"});
  next.task.input = data / "a";
  next.after = first;
  const JobId second = queue().submit(next).id;
  const Start start = await_start(1);
  EXPECT_THAT(error_of([&] { queue().retry(first); }), HasSubstr("only one that failed"));

  queue().cancel(first);
  EXPECT_EQ(await_end(first).state, cancelled);
  EXPECT_TRUE(is_gone(start.process));
  EXPECT_THAT(names_in(data), ElementsAre("in"));
  EXPECT_EQ(queue().find(second).error, "it needs job 1, which was cancelled");
  EXPECT_THAT(error_of([&] { queue().retry(second); }), HasSubstr("job retry 1"));

  open_gate();
  queue().retry(first);
  EXPECT_EQ(await_end(second).state, done);
  EXPECT_EQ(queue().find(first).attempts, 2);
  EXPECT_EQ(read_file(data / "b"), "input!");
  EXPECT_THAT(error_of([&] { queue().cancel(first); }), HasSubstr("has ended as done"));
}

TEST_F(Jobs, AreStoppedWithTheQueueAndStartedByTheNext) {
  const JobId id = submit("out", {gated(), in_ledger()});
  const Start start = await_start(1);
  close();
  EXPECT_TRUE(is_gone(start.process));
  open_gate();
  EXPECT_EQ(await_end(id).state, done);
  EXPECT_EQ(await_start(2).company, "alone");
}

TEST_F(Jobs, KeepOffTheCardOfAnArmedCamera) {
  const std::string usual = reported(submit("free"), "cards");
  const JobId id = submit("out", {gated(), in_ledger()});
  await_start(1);
  queue().note({.card = true});
  EXPECT_EQ(await_start(2).company, "alone");
  open_gate();
  EXPECT_NE(reported(id, "cards"), usual);
  EXPECT_THAT(queue().find(id).note, HasSubstr("jobs.share_gpu"));

  setup.settings.share_gpu = true;
  apply();
  EXPECT_EQ(reported(submit("shared"), "cards"), usual);
}

TEST_F(Jobs, TakeOnlyIdleTimeAndPauseForTheRecorder) {
  setup.settings.give_way = true;
  const JobId id = submit("out", {gated(), in_ledger()});
  const Start start = await_start(1);
  queue().note({.respite = true});
  await("the pause", [&] { return state_of(start.process) == 'T'; });
  open_gate();
  EXPECT_THAT(queue().find(id).note, HasSubstr("paused"));
  queue().note({});
  EXPECT_EQ(reported(id, "idle_cpu"), "true");
  EXPECT_EQ(reported(id, "disk_class"), "3") << "idle, as ionice(1) numbers it";
}

TEST_F(Jobs, DoNotInheritARaisedPriority) {
  const int usual = getpriority(PRIO_PROCESS, 0);
  if (setpriority(PRIO_PROCESS, 0, -10) != 0) GTEST_SKIP() << "raising it needs a privilege";
  EXPECT_EQ(reported(submit("out"), "nice"), "0");
  setpriority(PRIO_PROCESS, 0, usual);
}

TEST_F(Jobs, AFollowerWhoseLeaderHasBeenPrunedCanBeRetried) {
  setup.settings.keep = 1;
  const JobId leader = submit("a", {gated(), "act=fail"});
  Submission next = puppet("b");
  next.after = leader;
  const JobId follower = queue().submit(next).id;
  open_gate();
  await("the leader to go", [&] { return queue().list().size() == 1; });
  queue().retry(follower);
  EXPECT_EQ(await_end(follower).state, done);
}

TEST_F(Jobs, StayDoneThoughThatCannotBeWrittenDownAtOnce) {
  const JobId id = submit("out", {gated(), in_ledger()});
  await_start(1);
  const fs::path obstacle = dir / "jobs/queue/1/1/ending.part";
  create_directory(obstacle);
  open_gate();
  await("the stage's end",
        [&] { return exists(data / "out") && descendants(getpid()).size() < 2; });
  remove(obstacle);
  EXPECT_EQ(await_end(id).state, done);
}

TEST_F(Jobs, NeedNoSharedMemoryInTheirFolder) {
  await_end(submit("a"));
  EXPECT_TRUE(exists(dir / "jobs/queue/jobs.sqlite-wal"));
  EXPECT_FALSE(exists(dir / "jobs/queue/jobs.sqlite-shm"));
}

TEST_F(Jobs, OnlyTheLastToEndAreKept) {
  setup.settings.keep = 1;
  await_end(submit("a"));
  await_end(submit("b"));
  await("the first log to go", [&] { return !exists(dir / "jobs/queue/1"); });
  EXPECT_EQ(queue().list().size(), 1);
  EXPECT_TRUE(exists(data / "a"));
  EXPECT_EQ(submit("c"), 3);
}

TEST_F(Jobs, HaveOneOwnerAtATime) {
  await_end(submit("a"));
  Queue second(std::make_shared<Plan>(setup), {});
  EXPECT_THAT(error_of([&] { second.list(); }), HasSubstr("its own jobs.dir"));
  close();
  EXPECT_EQ(second.list().size(), 1);
}

TEST_F(Jobs, ADatabaseThatIsNotOursIsLeftAlone) {
  await_end(submit("a"));
  close();
  const fs::path file = dir / "jobs/queue/jobs.sqlite";
  Database(file).run("PRAGMA user_version = 2");
  EXPECT_THAT(error_of([&] { submit("b"); }), HasSubstr("has format 2"));
  write_file(file, std::string(5000, 'x'));
  EXPECT_THAT(error_of([&] { submit("b"); }), HasSubstr("not a database"));
  EXPECT_EQ(read_file(file), std::string(5000, 'x'));
}

}  // namespace
}  // namespace camtrig::test
