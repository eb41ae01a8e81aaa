#include "daemon/control/setting_list.hpp"

#include <algorithm>

#include "config/value_json.hpp"
#include "daemon/control/call.hpp"

namespace camtrig::control {
namespace {

v1::Setting& add(v1::SettingList& list, const config::Field& field, const config::Value& value,
                 const std::string& origin) {
  v1::Setting& setting = *list.add_settings();
  setting.set_key(field.key);
  setting.set_value(config::to_text(value));
  setting.set_origin(valid_utf8(origin));
  setting.set_accepts(field.accepts);
  setting.set_help(field.help);
  setting.set_changeable(is_changeable(field.key));
  return setting;
}

config::Value value_in_use(const std::string& key, const Rig& rig) {
  for (const Camera& camera : rig.cameras()) {
    const Pipeline* pipeline = camera.pipeline();
    const std::string prefix = camera.settings().prefix();
    if (pipeline == nullptr || !key.starts_with(prefix)) continue;
    const std::string own = key.substr(prefix.size());
    if (own == "ring") return pipeline->facts().ring_frames;
    const config::Values& values = pipeline->policy()->settings;
    if (const auto found = values.find(own); found != values.end()) return found->second;
  }
  return {};
}

}  // namespace

v1::SettingList current_settings(const v1::Request& request, const SettingsBook& book,
                                 const Rig& rig) {
  v1::SettingList list;
  if (!request.get().key().empty()) {
    list.set_key(book.full_key(request.get().key(), request.camera()));
  } else if (!request.camera().empty()) {
    list.set_key("camera." + request.camera());
  }
  for (const SettingsBook::Line& line : book.lines(list.key())) {
    const bool is_automatic = std::holds_alternative<std::monostate>(line.value);
    add(list, line.field, is_automatic ? value_in_use(line.field.key, rig) : line.value,
        line.origin)
        .set_changed(line.is_changed);
  }
  return list;
}

v1::SettingList all_settings() {
  Settings settings{.cameras = {{.name = "NAME", .rules = {{"RULE", MotionSettings{}}}}}};
  settings.cameras[0].source.device.features = {{"FEATURE"}};
  settings.jobs.chains = {{.name = "CHAIN", .steps = {{.name = "STEP", .set = {{"KEY"}}}}}};
  config::Schema schema = settings.schema();
  // The keys that all rules share stand once, and then each kind's own.
  config::Schema own;
  settings.cameras[0].rules[0].declare_own(config::Section(own));
  schema.resize(schema.size() - own.size());
  std::vector<RuleSettings> kinds = rule_of_each_kind();
  for (RuleSettings& rule : kinds)
    rule.declare_own(config::Section(schema, "camera.NAME.rule." + rule.name + "."));

  v1::SettingList list;
  for (const config::Field& field : schema) add(list, field, field.value(), default_origin);
  return list;
}

}  // namespace camtrig::control
