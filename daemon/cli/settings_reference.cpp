#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {

// As a Markdown table, which the manual's page is made from.
void settings_reference(const Arguments& arguments) {
  Settings settings{.cameras = {{.name = "NAME", .rules = {{"RULE", MotionSettings{}}}}}};
  settings.cameras[0].source.device.features = {{"FEATURE"}};
  config::Schema schema;
  settings.declare(config::Section(schema));
  // The keys that all rules share stand once, and then each kind's own.
  RuleSettings& any_rule = settings.cameras[0].rules[0];
  config::Schema own;
  any_rule.declare_own(config::Section(own));
  schema.resize(schema.size() - own.size());
  std::vector<RuleSettings> kinds = rule_of_each_kind();
  for (RuleSettings& rule : kinds)
    rule.declare_own(config::Section(schema, "camera.NAME.rule." + rule.name + "."));

  if (arguments.json) {
    Json fields = Json::array();
    for (const config::Field& field : schema)
      fields.push_back({{"key", field.key},
                        {"default", config::as_json(field.value())},
                        {"accepts", field.accepts},
                        {"help", field.help}});
    print_json(fields);
    return;
  }
  fmt::print("| key | default | meaning | accepts |\n|---|---|---|---|\n");
  for (const config::Field& field : schema) {
    const config::Value value = field.value();
    const bool automatic = std::holds_alternative<std::monostate>(value);
    fmt::print("| `{}` | {} | {} | {} |\n", field.key,
               automatic ? "" : fmt::format("`{}`", config::to_text(value)), field.help,
               field.accepts);
  }
}

}  // namespace camtrig::cli
