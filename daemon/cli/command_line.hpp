#pragma once

#include <CLI/CLI.hpp>

#include "daemon/cli/commands.hpp"

namespace camtrig::cli {

/// An unset shell variable must not read as an option that was left out.
inline std::string named(const std::string& path) {
  return path.empty() ? "the name is empty" : "";
}

/// Whether the help shows a command.
inline bool is_listed(const CLI::App* command) { return !command->get_group().empty(); }

/// The parser, and what it fills in.
struct CommandLine {
  using Command = std::function<void(const Arguments&)>;

  /// Under `parent` if there is one.
  CLI::App* add(const char* name, Command command, const char* summary, const std::string& example,
                CLI::App* parent = nullptr);
  /// One that talks to a running daemon.
  CLI::App* add_client(const char* name, Command command, const char* summary,
                       const std::string& example, CLI::App* parent = nullptr);
  /// STAGE, INPUT and the options of a run.
  void add_stage_request(CLI::App* command);

  CLI::App app{"Watches a high-speed camera, and saves the frames from before and after an event.",
               "camtrig"};
  Arguments arguments;
  Command chosen;
};

void add_local_commands(CommandLine& line);
void add_client_commands(CommandLine& line);
void add_job_commands(CommandLine& line);

/// A script that completes the parser's commands and options in bash or zsh.
std::string completion_script(const CLI::App& app, const std::string& shell);
/// In roff.
std::string manual_page(const CLI::App& app);

}  // namespace camtrig::cli
