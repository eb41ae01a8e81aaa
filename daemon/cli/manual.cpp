#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "daemon/cli/command_line.hpp"

namespace camtrig::cli {
namespace {

constexpr const char* page = R"(.TH CAMTRIG 1
.nh
.ad l
.SH NAME
camtrig \- trigger and recorder for high-speed cameras
.SH SYNOPSIS
.B camtrig
.IR COMMAND " [" OPTIONS ]
.SH DESCRIPTION
{}
Logs and progress go to standard error.
.SH COMMANDS
{}.SH EXIT STATUS
0 when done, also with no event found; 1 on failure; 2 for a wrong command line or setting.
.SH FILES
.TP
.I /etc/camtrig/camtrig.toml
The settings of camtrig.service.
.TP
.I /usr/share/doc/camtrig/README.md
The start of the whole manual.
.SH SEE ALSO
.BR systemctl (1),
.BR journalctl (1),
.BR ffplay (1)
)";

/// As a line of roff.
std::string escaped(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return fmt::format("\\&{}", text);
}

std::string usage_of(const CLI::Option& option) {
  const bool takes_value = option.nonpositional() && option.get_items_expected_max() > 0;
  // Choices come as "TEXT:{a,b}".
  const std::string value = boost::replace_first_copy(option.get_type_name(), "TEXT:", "");
  return takes_value ? fmt::format("{} {}", option.get_name(), value) : option.get_name();
}

// NOLINTNEXTLINE(misc-no-recursion): commands nest two deep
std::string sections_under(const CLI::App& parent, const std::string& path) {
  std::string text;
  for (const CLI::App* command : parent.get_subcommands(is_listed)) {
    const std::string name = fmt::format("{} {}", path, command->get_name());
    text += fmt::format(".SS {}\n{}\n", name, escaped(command->get_description()));
    for (const CLI::Option* option : command->get_options())
      if (option != command->get_help_ptr())
        text += fmt::format(".TP\n.B {}\n{}\n", escaped(usage_of(*option)),
                            escaped(option->get_description()));
    text +=
        fmt::format(".PP\n{}\n{}", escaped(command->get_footer()), sections_under(*command, name));
  }
  return text;
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  return fmt::format(page, escaped(app.get_description()), sections_under(app, app.get_name()));
}

}  // namespace camtrig::cli
