#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/control/setting_list.hpp"

namespace camtrig::cli {

// As a Markdown table, which the manual's page is made from.
void settings_reference(const Arguments& arguments) {
  const v1::SettingList list = control::all_settings();
  if (arguments.json) {
    Json fields = Json::array();
    for (const v1::Setting& setting : list.settings())
      fields.push_back({{"key", setting.key()},
                        {"default", Json::parse(setting.value())},
                        {"accepts", setting.accepts()},
                        {"help", setting.help()}});
    print_json(fields);
    return;
  }
  fmt::print("| key | default | meaning | accepts |\n|---|---|---|---|\n");
  for (const v1::Setting& setting : list.settings())
    fmt::print("| `{}` | {} | {} | {} |\n", setting.key(),
               setting.value() == "null" ? "" : fmt::format("`{}`", setting.value()),
               setting.help(), setting.accepts());
}

}  // namespace camtrig::cli
