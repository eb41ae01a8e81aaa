// Against a real one-node Slurm, which lives in network and host-name namespaces of this process.

#include <sched.h>
#include <unistd.h>

#include "tests/jobs/workshop.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {
namespace {

using namespace jobs;
using enum State;

constexpr const char* cluster_settings = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
SlurmctldLogFile={0}/slurmctld.log
SlurmdLogFile={0}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_res
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000
PartitionName=open Nodes=ALL Default=YES
PartitionName=shut Nodes=ALL State=DOWN
)";

std::string must_run(const std::vector<std::string>& command) {
  const Outcome outcome = run(command);
  if (outcome.status != 0) throw Error("{} failed: {}", command[0], outcome.err);
  return outcome.out;
}

class Cluster {
 public:
  Cluster() {
    sethostname("localhost", 9);
    must_run({"ip", "link", "set", "lo", "up"});
    // Names resolve only on a machine with a second address.
    must_run({"ip", "address", "add", "127.0.0.2/8", "dev", "lo"});
    write_settings();
    setenv("SLURM_CONF", (dir_ / "slurm.conf").c_str(), 1);  // NOLINT(concurrency-mt-unsafe)

    const auto option = [&](const char* name, const char* file) {
      return fmt::format("--{}={}", name, (dir_ / file).native());
    };
    must_run({"/usr/sbin/mungekey", option("keyfile", "key")});
    munge_.emplace(std::vector<std::string>{
        "/usr/sbin/munged", "--foreground", "--force", option("socket", "munge"),
        option("key-file", "key"), option("pid-file", "pid"), option("seed-file", "seed")});
    await("munge", [&] { return exists(dir_ / "munge"); });
    controller_.emplace(std::vector<std::string>{"/usr/sbin/slurmctld", "-D"});
    node_.emplace(std::vector<std::string>{"/usr/sbin/slurmd", "-D"});
    await("the node",
          [] { return run({"sinfo", "-h", "-p", "open", "-o", "%t"}).out == "idle\n"; });
  }

  /// Its daemons read them only at their start, and its commands each time.
  void write_settings(const std::string& more = "") const {
    write_file(dir_ / "new.conf", fmt::format(cluster_settings, dir_.path().native()) + more);
    rename(dir_ / "new.conf", dir_ / "slurm.conf");
  }

 private:
  TempDir dir_;
  std::optional<Process> munge_;
  std::optional<Process> controller_;
  std::optional<Process> node_;
};

const Cluster& cluster() {
  static const Cluster one;
  return one;
}

/// A variable of the environment, for a while. The queue must be closed when this starts and ends.
// NOLINTBEGIN(concurrency-mt-unsafe): so no thread runs
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* found = std::getenv(name)) before_ = found;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};
// NOLINTEND(concurrency-mt-unsafe)

class Slurm : public QueueWorkshop {
 protected:
  void SetUp() override {
    static const bool is_private = unshare(CLONE_NEWNET | CLONE_NEWUTS) == 0;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread runs between tests
    if (!is_private && std::getenv("CI") == nullptr) GTEST_SKIP() << "Slurm's daemons need root";
    ASSERT_TRUE(is_private);
    cluster();
    setup.settings.runner = RunnerKind::slurm;
    // Neither Slurm's patterns nor its shell may read a path.
    setup.settings.dir = dir / "jobs %j $HOME 'x";
  }

  void TearDown() override {
    open_gate();
    if (!IsSkipped()) await("Slurm to be idle", [] { return must_run({"squeue", "-h"}).empty(); });
  }
};

TEST_F(Slurm, RunsJobsWithinTheirLimits) {
  const JobId good = submit("out", {"text=!"});
  const JobId crashing = submit("crash", {"act=crash"});
  Submission hungry = puppet("eat", {"act=eat"});
  hungry.limits.bytes = 100'000'000;
  const JobId eating = queue().submit(hungry).id;
  EXPECT_EQ(reported(good, "in_slurm"), "true");
  EXPECT_EQ(read_file(data / "out"), "input!");
  EXPECT_THAT(queue().log(good).text, HasSubstr("puppet runs on the"));
  EXPECT_THAT(await_end(crashing).error, HasSubstr("crashed"));
  EXPECT_THAT(await_end(eating).error, HasSubstr("memory limit"));
}

TEST_F(Slurm, JobsGoOnWithoutTheQueueAndAreAdoptedByTheNext) {
  const JobId id = submit("out", {gated(), in_ledger()});
  const Start start = await_start(1);
  close();
  EXPECT_FALSE(is_gone(start.process));
  await("progress", [&] { return queue().find(id).progress == 0.5; });
  await("the state", [&] { return queue().find(id).state == running; });
  close();
  open_gate();
  await("the output", [&] { return exists(data / "out"); });
  EXPECT_EQ(await_end(id).state, done);
  EXPECT_EQ(starts().size(), 1);
}

TEST_F(Slurm, ACancelOnEitherSideReachesTheOther) {
  const JobId id = submit("out", {gated(), in_ledger()});
  const Start start = await_start(1);
  queue().cancel(id);
  EXPECT_EQ(await_end(id).state, cancelled);
  EXPECT_TRUE(is_gone(start.process));

  queue().retry(id);
  EXPECT_EQ(await_start(2).company, "alone");
  must_run({"scancel", "--me"});
  EXPECT_EQ(await_end(id).state, cancelled);
  EXPECT_FALSE(exists(data / "out"));
}

TEST_F(Slurm, JobsWaitWhileTheControllerIsOutOfReach) {
  cluster().write_settings("SlurmctldPort=7000\nMessageTimeout=2\n");
  const JobId id = submit("out");
  await("the reason", [&] { return !queue().find(id).note.empty(); });
  EXPECT_THAT(queue().find(id).note, HasSubstr("Unable to contact slurm controller"));
  cluster().write_settings();
  EXPECT_EQ(await_end(id).state, done);
}

TEST_F(Slurm, JobsWaitWhileTheUserHasTooMany) {
  // That limit needs Slurm's database, so this sbatch stands in for it.
  create_directory(dir / "bin");
  write_file(dir / "bin/sbatch", R"(#!/bin/sh
[ -e "$0.has_room" ] && exec /usr/bin/sbatch "$@"
echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2
exit 1
)");
  permissions(dir / "bin/sbatch", std::filesystem::perms::owner_all);
  const Variable path("PATH", fmt::format("{}:/usr/bin:/bin", (dir / "bin").native()));
  const JobId id = submit("out");
  await("the reason", [&] { return queue().find(id).note.ends_with("PerUserLimit"); });
  write_file(dir / "bin/sbatch.has_room", "");
  EXPECT_EQ(await_end(id).state, done);
  EXPECT_EQ(queue().find(id).attempts, 1);
  close();
}

TEST_F(Slurm, AUsersOwnOptionsAndFiltersDoNotGetInTheWay) {
  const Variable filter("SQUEUE_PARTITION", "shut");
  setup.settings.slurm_options = {"--mem-per-cpu=300M"};
  setup.settings.memory_limit = 200'000'000;
  const JobId id = submit("out", {gated()});
  await("the state", [&] { return queue().find(id).state != queued; });
  open_gate();
  EXPECT_EQ(await_end(id).state, done);
  EXPECT_EQ(queue().find(id).attempts, 1);
  close();
}

TEST_F(Slurm, SaysWhyAJobWaitsOrWasRefused) {
  setup.settings.slurm_options = {"--partition=shut"};
  const JobId id = submit("out");
  await("the reason", [&] { return queue().find(id).note == "in Slurm's queue (PartitionDown)"; });
  EXPECT_EQ(queue().find(id).state, queued);
  queue().cancel(id);
  EXPECT_EQ(await_end(id).state, cancelled);

  setup.settings.slurm_options = {"--partition=absent"};
  apply();
  EXPECT_THAT(await_end(submit("out")).error, HasSubstr("invalid partition"));
}

}  // namespace
}  // namespace camtrig::test
