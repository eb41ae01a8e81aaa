#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "processing/host/catalogue.hpp"

namespace camtrig::cli {
namespace {

void print_stage(const Json& stage) {
  const auto text = [](const Json& json, const char* key) { return json.value(key, ""); };
  if (stage.contains("error")) {
    fmt::print("{}: broken: {}\n\n", text(stage, "name"), text(stage, "error"));
    return;
  }
  fmt::print("{} ({}): {}\n", text(stage, "name"), stage["gpu"] ? "CPU, GPU" : "CPU",
             text(stage, "summary"));
  for (const Json& setting : stage["settings"]) {
    const Json& usual = setting["default"];
    fmt::print("  {}{}\n      {}\n      Accepts {}.\n", text(setting, "key"),
               usual.is_null() ? "" : " = " + json_text(usual), text(setting, "help"),
               text(setting, "accepts"));
  }
  fmt::print("\n");
}

}  // namespace

void stages(const Arguments& arguments) {
  const stage::Catalogue catalogue(arguments.plugins);
  Json list = Json::array();
  for (const std::string& name :
       arguments.stage.empty() ? catalogue.names() : std::vector{arguments.stage})
    list.push_back(catalogue.describe(name));
  if (arguments.json) return print_json(list);
  for (const Json& stage : list) print_stage(stage);
}

}  // namespace camtrig::cli
