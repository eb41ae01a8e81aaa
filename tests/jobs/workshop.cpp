#include "tests/jobs/workshop.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

namespace camtrig::test {

using namespace std::chrono_literals;

void await(const std::string& what, const std::function<bool()>& holds) {
  for (const auto deadline = std::chrono::steady_clock::now() + 2min; !holds();) {
    if (std::chrono::steady_clock::now() > deadline) throw Error("waited in vain for {}", what);
    std::this_thread::sleep_for(10ms);
  }
}

char state_of(pid_t process) {
  std::string word;
  char state = 'X';
  std::ifstream(fmt::format("/proc/{}/stat", process)) >> word >> word >> state;
  return state;
}

bool is_gone(pid_t process) { return std::string_view("ZX").find(state_of(process)) < 2; }

Workshop::Workshop() {
  create_directories(data);
  write_file(data / "in", "input");
  setup = {.settings = {.dir = dir / "jobs", .roots = {data}, .plugins = {PUPPET_FOLDER}},
           .recording_dirs = {recordings},
           .state_dir = recordings / "state",
           .program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("camtrig")};
  // On busy cores, a job that gets only idle time would take minutes.
  setup.settings.give_way = false;
}

std::vector<Start> Workshop::starts() const {
  std::vector<Start> all;
  std::ifstream ledger(dir / "ledger");
  for (Start start; ledger >> start.process >> start.output >> start.company;) all.push_back(start);
  return all;
}

Start Workshop::await_start(std::size_t number) const {
  await("the stage to start", [&] { return starts().size() >= number; });
  return starts().at(number - 1);
}

jobs::Queue& QueueWorkshop::queue() {
  if (!queue_) queue_.emplace(std::make_shared<jobs::Plan>(setup), jobs::CaptureNeeds{});
  return *queue_;
}

jobs::Submission QueueWorkshop::puppet(const std::string& output,
                                       const std::vector<std::string>& settings) const {
  jobs::Submission submission{.task = {"puppet", data / "in", data / output}};
  for (const std::string& setting : settings) submission.settings.push_back({setting, data});
  return submission;
}

jobs::JobId QueueWorkshop::submit(const std::string& output,
                                  const std::vector<std::string>& settings) {
  return queue().submit(puppet(output, settings)).id;
}

jobs::Job QueueWorkshop::await_end(jobs::JobId id) {
  await(fmt::format("job {} to end", id), [&] { return is_final(queue().find(id).state); });
  return queue().find(id);
}

std::string QueueWorkshop::reported(jobs::JobId id, const std::string& key) {
  const jobs::Job job = await_end(id);
  if (job.state != jobs::State::done) throw Error("job {} is not done: {}", id, job.error);
  return nlohmann::json::parse(job.result).at(key).dump();
}

}  // namespace camtrig::test
