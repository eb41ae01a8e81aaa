#include "daemon/jobs/commands.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>
#include <thread>

#include "daemon/cli/output.hpp"
#include "daemon/cli/progress_bar.hpp"
#include "daemon/client/client.hpp"
#include "daemon/control/call.hpp"
#include "daemon/jobs/printing.hpp"
#include "processing/jobs/pace.hpp"

namespace camtrig::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto time_to_restart = 30s;

v1::JobReply ask(Client& client, const v1::JobRequest& job) {
  v1::Request request;
  *request.mutable_job() = job;
  return client.ask(request).job();
}

v1::Job look_up(Client& client, jobs::JobId id) {
  v1::JobRequest request;
  request.mutable_show()->set_id(id);
  return ask(client, request).job();
}

bool has_ended(const v1::Job& job) { return job.state() > v1::Job::RUNNING; }

/// The protocol's text is UTF-8.
std::string sendable(const std::string& text) {
  if (control::valid_utf8(text) != text)
    throw UsageError("{} is not UTF-8: rename it, or use `camtrig run`", text);
  return text;
}

/// 0 if the option was not given.
template <class T>
T limit_from(const char* option, const std::optional<std::string>& text,
             const config::Codec<T>& codec) {
  if (!text) return 0;
  if (const std::optional<T> limit = codec.read({.value = *text})) return *limit;
  throw UsageError("{} {:.200}: expected {}", option, *text, codec.accepts);
}

void set_limits(auto& request, const JobArguments& job) {
  request.set_time_limit_s(limit_from("--time-limit", job.time_limit, jobs::time_limit_codec()));
  request.set_memory_limit_bytes(
      limit_from("--memory-limit", job.memory_limit, jobs::memory_limit_codec()));
}

void add_settings(v1::SubmitJob& submit, const SettingsInput& settings) {
  const auto add = [&](const std::string& assignment, const fs::path& base) {
    v1::SubmitJob::Setting& setting = *submit.add_settings();
    setting.set_assignment(sendable(assignment));
    setting.set_base(sendable(fs::current_path() / base));
  };
  if (settings.file)
    for (const config::Entry& entry : config::read_toml(*settings.file))
      if (!std::holds_alternative<std::monostate>(entry.value))
        add(fmt::format("{}={}", entry.key, config::to_text(entry.value)), entry.base);
  for (const std::string& assignment : settings.assignments) add(assignment, "");
}

/// Follows `job` to its end, also through a restart of the daemon.
v1::Job follow(const Arguments& arguments, std::optional<Client>& client, v1::Job job,
               bool shows_progress) {
  ProgressBar bar(std::nullopt, shows_progress && !has_ended(job));
  const auto start = std::chrono::steady_clock::now();
  auto heard = start;
  std::string note;
  while (!has_ended(job)) {
    if (shows_progress && std::exchange(note, job.note()) != job.note() && !note.empty())
      spdlog::info("job {}: {}", job.id(), note);
    bar.show_fraction(job.progress(), false);
    std::this_thread::sleep_for(jobs::pause_for(start));
    try {
      if (!client) client.emplace(arguments);
      job = look_up(*client, job.id());
      heard = std::chrono::steady_clock::now();
    } catch (const UsageError&) {
      throw;
    } catch (const Error&) {
      if (std::chrono::steady_clock::now() > heard + time_to_restart) throw;
      client.reset();
    }
  }
  bar.show_fraction(job.progress(), true);
  return job;
}

}  // namespace

void submit_job(const Arguments& arguments, const JobArguments& job) {
  v1::JobRequest request;
  v1::SubmitJob& submit = *request.mutable_submit();
  const auto file = SourceSettings{.source = source_for_input(arguments.input)}.file();
  submit.set_stage(sendable(arguments.stage));
  submit.set_input(sendable(file ? fs::absolute(*file).native() : arguments.input));
  submit.set_output(sendable(absolute(*arguments.out)));
  submit.set_backend(arguments.settings.backend.value_or(""));
  submit.set_force(arguments.force);
  submit.set_priority(job.priority);
  submit.set_after(job.after);
  set_limits(submit, job);
  add_settings(submit, arguments.settings);
  // Without --config, which here is the stage's and not the daemon's.
  Client client({.server = arguments.server, .credentials = arguments.credentials});
  const v1::Job queued = ask(client, request).job();
  if (arguments.json) return print_job(queued, true);
  fmt::print("job {0} is queued; `camtrig job wait {0}` follows it\n", queued.id());
}

void list_jobs(const Arguments& arguments, const JobArguments& job) {
  v1::JobRequest request;
  v1::ListJobs& query = *request.mutable_list();
  if (v1::Job::State state{};
      v1::Job::State_Parse(boost::to_upper_copy(job.state.value_or("")), &state))
    query.set_state(state);
  Client client(arguments);
  std::vector<v1::Job> jobs;
  const int wanted = job.last > 0 ? job.last : std::numeric_limits<int>::max();
  for (bool more = true; more && std::ssize(jobs) < wanted;) {
    query.set_limit(wanted - static_cast<int>(jobs.size()));
    if (!jobs.empty()) query.set_before(jobs.back().id());
    const v1::JobList page = ask(client, request).list();
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
    more = page.more();
  }
  std::ranges::reverse(jobs);
  print_jobs(jobs, arguments.json);
}

void show_job(const Arguments& arguments, const JobArguments& job) {
  Client client(arguments);
  print_job(look_up(client, job.id), arguments.json);
}

void await_job(const Arguments& arguments, const JobArguments& job) {
  std::optional<Client> client(arguments);
  const v1::Job ended = follow(arguments, client, look_up(*client, job.id), true);
  print_job(ended, arguments.json);
  if (ended.state() == v1::Job::FAILED) throw Error("job {} failed: {}", job.id, ended.error());
  if (ended.state() == v1::Job::CANCELLED) throw Error("job {} was cancelled", job.id);
}

void print_job_log(const Arguments& arguments, const JobArguments& job) {
  v1::JobRequest request;
  request.mutable_log()->set_id(job.id);
  Client client(arguments);
  std::string text;
  for (v1::JobLog part; !(part = ask(client, request).log()).text().empty();) {
    text += part.text();
    request.mutable_log()->set_offset(part.next_offset());
  }
  if (arguments.json) return print_json({{"id", job.id}, {"log", text}});
  fmt::print("{}", text);
}

void cancel_job(const Arguments& arguments, const JobArguments& job) {
  v1::JobRequest request;
  request.mutable_cancel()->set_id(job.id);
  std::optional<Client> client(arguments);
  const v1::Job ended = follow(arguments, client, ask(*client, request).job(), false);
  if (arguments.json) return print_job(ended, true);
  fmt::print(
      "job {} {}\n", job.id,
      ended.state() == v1::Job::DONE ? "was done before it could be stopped" : "is cancelled");
}

void retry_job(const Arguments& arguments, const JobArguments& job) {
  v1::JobRequest request;
  request.mutable_retry()->set_id(job.id);
  request.mutable_retry()->set_force(arguments.force);
  set_limits(*request.mutable_retry(), job);
  Client client(arguments);
  const v1::Job queued = ask(client, request).job();
  if (arguments.json) return print_job(queued, true);
  fmt::print("job {} is queued again\n", job.id);
}

}  // namespace camtrig::cli
