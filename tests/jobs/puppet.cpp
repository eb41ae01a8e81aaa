// A stage that behaves, or misbehaves, as a test tells it, and reports how it was run.

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "core/file.hpp"
#include "processing/sdk/stage.hpp"

namespace {

using namespace camtrig;
using namespace std::chrono_literals;

enum class Act : std::uint8_t { copy, fail, crash, hang, eat, spew, stray };

class Puppet : public stage::Stage {
 public:
  void declare(const config::Section& section) override {
    section.add("act", act_,
                config::choice<Act>({"copy", "fail", "crash", "hang", "eat", "spew", "stray"}),
                "What it does once the gate is open.");
    section.add("gate", gate_, config::text(), "It waits, half done, until this file exists.");
    section.add("ledger", ledger_, config::text(), "Gets a line at each start.");
    section.add("tail", tail_, config::path(), "A file to append to the copy.");
    section.add("text", text_, config::text(), "Text to append after that.");
  }

  void run(const stage::Run& run) override {
    if (!ledger_.empty()) sign_in(run);
    while (!gate_.empty() && !std::filesystem::exists(gate_)) {
      run.progress(0.5);
      std::this_thread::sleep_for(5ms);
    }
    act(run);
    std::ofstream output(run.output());
    output << std::ifstream(run.input()).rdbuf();
    if (tail_) output << std::ifstream(*tail_).rdbuf();
    output << text_;

    const char* cards = std::getenv("CUDA_VISIBLE_DEVICES");  // NOLINT(concurrency-mt-unsafe)
    run.report("cards", cards != nullptr ? cards : "all");
    run.report("in_slurm",
               std::getenv("SLURM_JOB_ID") != nullptr);  // NOLINT(concurrency-mt-unsafe)
    run.report("idle_cpu", sched_getscheduler(0) == SCHED_IDLE);
    run.report("nice", getpriority(PRIO_PROCESS, 0));
    run.report("disk_class", syscall(SYS_ioprio_get, 1, 0) >> 13);
  }

 private:
  /// Writes its process id, its output's name, and whether another run holds the ledger.
  void sign_in(const stage::Run& run) {
    lock_.emplace(ledger_, O_WRONLY | O_CREAT);
    const bool alone = flock(lock_->descriptor(), LOCK_EX | LOCK_NB) == 0;
    std::ofstream(ledger_, std::ios::app) << fmt::format(
        "{} {} {}\n", getpid(), run.output().filename().native(), alone ? "alone" : "together");
  }

  void act(const stage::Run& run) const {
    if (act_ == Act::fail) throw Error("told to fail");
    if (act_ == Act::crash) raise(SIGSEGV);
    if (act_ == Act::hang || (act_ == Act::stray && fork() == 0 && setsid() > 0))
      for (;;) pause();
    // Far past any test's limit, and yet harmless if that should not hold.
    for (std::vector<std::string> heap; act_ == Act::eat; std::this_thread::sleep_for(1ms))
      if (heap.size() < 1000) heap.emplace_back(1'000'000, 'x');
    for (int line = 0; act_ == Act::spew; ++line)
      line < 2000 ? run.log(std::string(100'000, 'x')) : std::this_thread::sleep_for(1s);
  }

  Act act_ = Act::copy;
  std::string gate_;
  std::string ledger_;
  std::optional<std::filesystem::path> tail_;
  std::string text_;
  std::optional<File> lock_;
};

}  // namespace

CAMTRIG_STAGE("Does as it is told", Puppet())
