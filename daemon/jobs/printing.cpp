#include "daemon/jobs/printing.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "daemon/cli/output.hpp"
#include "daemon/control/messages.hpp"

namespace camtrig::cli {
namespace {

std::string state_of(const v1::Job& job) {
  return boost::to_lower_copy(v1::Job::State_Name(job.state()));
}

/// With the result as a value, not as text.
Json job_json(const v1::Job& job) {
  Json json = control::message_json(job);
  json.erase("result_json");
  if (Json::accept(job.result_json())) json["result"] = Json::parse(job.result_json());
  return json;
}

}  // namespace

void print_job(const v1::Job& job, bool as_json) {
  if (as_json) return print_json(job_json(job));
  const auto line = [](const char* label, const std::string& text) {
    if (!text.empty()) fmt::print("  {:<10} {}\n", label, text);
  };
  const auto time = [&](const char* label, double seconds) {
    if (seconds > 0) line(label, fmt::format("{:%F %T} UTC", fmt::gmtime(std::time_t(seconds))));
  };
  fmt::print("job {}: {}{}\n", job.id(), state_of(job),
             job.state() == v1::Job::RUNNING ? fmt::format(", {:.0f}%", 100 * job.progress()) : "");
  line("error", job.error());
  line("note", job.note());
  line("stage", job.stage());
  line("input", job.input());
  line("output", job.output());
  line("settings", fmt::format("{}", fmt::join(job.settings(), " ")));
  line("chain", job.chain());
  if (job.after() != 0) line("after", fmt::format("job {}", job.after()));
  if (job.attempts() > 1) line("attempts", std::to_string(job.attempts()));
  time("submitted", job.submitted());
  time("started", job.started());
  time("finished", job.finished());
  if (Json::accept(job.result_json())) line("result", json_text(Json::parse(job.result_json())));
}

void print_jobs(const std::vector<v1::Job>& jobs, bool as_json) {
  if (as_json) {
    Json json = {{"jobs", Json::array()}};
    for (const v1::Job& each : jobs) json["jobs"].emplace_back(job_json(each)).erase("settings");
    return print_json(json);
  }
  if (jobs.empty()) fmt::print("No jobs.\n");
  for (const v1::Job& each : jobs) {
    const std::string& remark = each.error().empty() ? each.note() : each.error();
    fmt::print("{:>5}  {:<9} {:3.0f}%  {:<11} {}{}{}\n", each.id(), state_of(each),
               100 * each.progress(), each.stage(), each.output(), remark.empty() ? "" : ": ",
               remark.substr(0, remark.find('\n')));
  }
}

}  // namespace camtrig::cli
