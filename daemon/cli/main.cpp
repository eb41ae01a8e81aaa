#include <algorithm>

#include "config/hint.hpp"
#include "daemon/cli/command_line.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/logging.hpp"

namespace camtrig::cli {

CLI::App* CommandLine::add(const char* name, Command command, const char* summary,
                           const std::string& example, CLI::App* parent) {
  CLI::App* parser = (parent != nullptr ? parent : &app)->add_subcommand(name, summary);
  parser->footer(fmt::format("Example: {}", example));
  parser->add_flag("--json", arguments.json, "Print one JSON value");
  return parser->callback([this, command = std::move(command)] { chosen = command; });
}

namespace {

constexpr int failed = 1;
constexpr int wrong_usage = 2;

std::string nearest_command(const CLI::App& parent, std::string_view word) {
  const auto distance = [&](const CLI::App* command) {
    // Letters that are only swapped tell more than their distance shows.
    const std::string& name = command->get_name();
    return std::ranges::is_permutation(word, name)
               ? 0
               : config::edit_distance(word.substr(0, 64), name);
  };
  return std::ranges::min(parent.get_subcommands(is_listed), {}, distance)->get_name();
}

int run(int argc, char** argv) {
  CommandLine line;
  CLI::App& app = line.app;
  app.require_subcommand(1);
  app.set_version_flag("--version", "camtrig " CAMTRIG_VERSION);
  app.footer("Start with `camtrig demo`. `camtrig COMMAND --help` describes a command.");
  add_local_commands(line);
  add_client_commands(line);
  add_job_commands(line);
  line.add(
          "manual", [&app](const Arguments& /*arguments*/) { fmt::print("{}", manual_page(app)); },
          "Print the manual page", "camtrig manual | man -l -")
      ->group("");
  const auto refuse = [&](const CLI::Error& error) {
    return app.exit(error) == 0 ? 0 : wrong_usage;
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::RequiredError& error) {
    const CLI::App& parent = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    if (parent.get_require_subcommand_min() == 0 || !parent.get_subcommands().empty())
      return refuse(error);
    if (const std::vector<std::string> words = parent.remaining();
        !words.empty() && !words.front().starts_with('-'))
      throw UsageError("there is no command {:.200}; the nearest is {} (--help lists all)",
                       words.front(), nearest_command(parent, words.front()));
    fmt::print(stderr, "{}", app.help());
    return wrong_usage;
  } catch (const CLI::ParseError& error) {
    return refuse(error);
  }
  line.chosen(line.arguments);
  flush_output();
  return 0;
}

int complain(const std::exception& error, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "camtrig: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace camtrig::cli

int main(int argc, char** argv) {
  using namespace camtrig;
  try {
    log_to_terminal();
    return cli::run(argc, argv);
  } catch (const UsageError& error) {
    return cli::complain(error, cli::wrong_usage);
  } catch (const std::exception& error) {
    return cli::complain(error, cli::failed);
  }
}
