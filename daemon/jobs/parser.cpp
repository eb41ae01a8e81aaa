#include "daemon/cli/command_line.hpp"
#include "daemon/jobs/commands.hpp"
#include "processing/jobs/supervisor.hpp"

namespace camtrig::cli {

void add_job_commands(CommandLine& line) {
  CLI::App* parent = line.app.add_subcommand("job", "Queue stages to run beside capture");
  parent->group("For a running daemon")->require_subcommand(1);
  const auto job = std::make_shared<JobArguments>();
  const auto add = [&](const char* name, auto command, const char* summary, const char* example) {
    const auto run = [=](const Arguments& arguments) { command(arguments, *job); };
    return line.add_client(name, run, summary, example, parent);
  };
  const auto with_id = [&](CLI::App* command) {
    command->add_option("ID", job->id, "The job's number")->required();
    return command;
  };
  const auto with_limits = [&](CLI::App* command) {
    command->add_option("--time-limit", job->time_limit, "In place of jobs.time_limit")
        ->type_name("TIME");
    command->add_option("--memory-limit", job->memory_limit, "In place of jobs.memory_limit")
        ->type_name("SIZE");
  };

  CLI::App* command = add("submit", submit_job, "Queue a stage; `camtrig stages` lists them",
                          "camtrig job submit export recordings/NAME.cine --out jobs/NAME.mp4");
  line.add_stage_request(command);
  command->add_option("--priority", job->priority, "Higher starts first; default: 0")
      ->type_name("N");
  command->add_option("--after", job->after, "Start once this job is done")->type_name("ID");
  with_limits(command);

  command = add("list", list_jobs, "List jobs, oldest first", "camtrig job list --state failed");
  command->add_option("--state", job->state, "Only these")
      ->check(CLI::IsMember(
          std::vector<std::string>(jobs::state_names.begin(), jobs::state_names.end())));
  command->add_option("--last", job->last, "Only the newest N")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""));

  with_id(add("show", show_job, "Show a job's state, progress and result", "camtrig job show 7"));
  with_id(add("wait", await_job, "Wait for a job's end, and fail unless it is done",
              "camtrig job wait 7"));
  with_id(add("log", print_job_log, "Print what a job has logged", "camtrig job log 7"));
  with_id(
      add("cancel", cancel_job, "Stop a job, or take it out of the queue", "camtrig job cancel 7"));
  command = with_id(add("retry", retry_job, "Queue a failed or cancelled job again",
                        "camtrig job retry 7 --time-limit 12h"));
  command->add_flag("--force", line.arguments.force, "Replace the output if it exists");
  with_limits(command);

  const auto supervise = [](const Arguments& arguments) { jobs::supervise(arguments.input); };
  line.add("supervise", supervise, "Run one attempt of a job, for the daemon",
           "camtrig supervise jobs/queue/7/1")
      ->group("")
      ->add_option("FOLDER", line.arguments.input, "The attempt's")
      ->required();
}

}  // namespace camtrig::cli
