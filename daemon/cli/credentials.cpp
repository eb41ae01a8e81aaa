#include "daemon/control/credentials.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {

void credentials(const Arguments& arguments) {
  const std::filesystem::path dir = std::filesystem::absolute(arguments.input);
  const std::vector<std::string> hosts = control::make_credentials(dir, arguments.words);
  if (arguments.json) return print_json({{"dir", dir.string()}, {"hosts", hosts}});
  fmt::print(R"(Made a certificate for {}, its key, and two tokens.

In the server's settings, write:

    [control]
    listen = "0.0.0.0:7460"
    credentials = {}

Copy {} and {} to a folder on each operator's machine.
For one that may only watch, copy {} in place of {}. Then:

    camtrig status --server {}:7460 --credentials FOLDER
)",
             fmt::join(hosts, ", "), json_text(dir.string()), control::certificate_file,
             control::token_file, control::read_token_file, control::token_file, hosts.front());
}

}  // namespace camtrig::cli
