#include <fmt/format.h>

#include "daemon/cli/command_line.hpp"

namespace camtrig::cli {
namespace {

/// Keys come from the running daemon, with and without their camera's name.
constexpr const char* script = R"({}_camtrig() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} commands= options=
  case " ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  case ${{COMP_WORDS[1]}}:$COMP_CWORD in
    get:[2-9] | set:[2-9] | unset:[2-9])
      commands=$("${{COMP_WORDS[0]}}" get 2>/dev/null |
        sed -nE 's/^(# )?([[:alnum:]_.-]+) .*/\2/; T; p; s/^camera\.[^.]+\.//p') ;;
  esac
  [[ $word == -* ]] && commands=$options
  COMPREPLY=($(compgen -W "$commands" -- "$word"))
}}
complete -o default -F _camtrig camtrig
)";

/// The longest paths come first, since the first that fits counts.
// NOLINTNEXTLINE(misc-no-recursion): commands nest two deep
std::string cases_for(const CLI::App& command, const std::string& path) {
  std::string cases;
  std::vector<std::string> commands;
  std::vector<std::string> options;
  for (const CLI::App* under : command.get_subcommands(is_listed)) {
    commands.push_back(under->get_name());
    cases += cases_for(*under, fmt::format("{}{} ", path, under->get_name()));
  }
  for (const CLI::Option* option : command.get_options())
    for (const std::string& name : option->get_lnames())
      options.push_back(fmt::format("--{}", name));
  return cases + fmt::format("    '{}'*) commands='{}' options='{}' ;;\n", path,
                             fmt::join(commands, " "), fmt::join(options, " "));
}

}  // namespace

std::string completion_script(const CLI::App& app, const std::string& shell) {
  return fmt::format(script, shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "",
                     cases_for(app, " "));
}

}  // namespace camtrig::cli
