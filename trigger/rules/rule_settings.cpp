#include "trigger/rules/rule_settings.hpp"

#include <algorithm>

#include "config/value_json.hpp"

namespace camtrig {
namespace {

config::Codec<int> kind_codec() {
  std::vector<std::string> names;
  for (const RuleSettings& rule : rule_of_each_kind()) names.push_back(rule.name);
  return config::choice_index(names);
}

RuleSettings::Kind kind_of(const std::string& name, const config::Entries& entries,
                           const std::string& key) {
  const config::Codec<int> codec = kind_codec();
  const auto given = std::ranges::find(entries.rbegin(), entries.rend(), key, &config::Entry::key);
  const bool is_given = given != entries.rend();
  const auto index = codec.read(is_given ? *given : config::Entry{.value = name});
  if (index) return rule_of_each_kind()[*index].kind;
  if (is_given)
    throw config::refusal(key, config::to_text(given->value), "expected {}", codec.accepts);
  throw UsageError("rule {} has no kind: set {} to {}", name, key, codec.accepts);
}

}  // namespace

void RuleSettings::declare(const config::Section& section) {
  // The kind was settled by `named_rules`, since the other keys depend on it.
  const config::Codec<int> index = kind_codec();
  section.add("kind", kind,
              config::Codec<Kind>{index.accepts, [this](const config::Entry&) { return kind; },
                                  [index](const Kind& held) {
                                    return index.write(static_cast<int>(held.index()));
                                  }},
              "What the rule looks for. A rule named after a kind needs none.");
  section.add("enabled", enabled, config::flag(), "Whether the rule runs.");
  section.add("region", region, config::region(),
              "Where the rule looks. Default: the whole frame.");
  std::visit([&](auto& settings) { settings.declare(section); }, kind);
}

std::vector<RuleSettings> rule_of_each_kind() {
  return []<class... Kinds>(const std::variant<Kinds...>&) {
    return std::vector<RuleSettings>{{Kinds::kind, Kinds{}}...};
  }(RuleSettings::Kind{});
}

std::vector<RuleSettings> named_rules(const config::Entries& entries, const std::string& prefix) {
  std::vector<RuleSettings> rules;
  for (const std::string& name : config::names_under(entries, prefix))
    rules.push_back({name, kind_of(name, entries, prefix + name + ".kind")});
  if (rules.empty()) rules.push_back({MotionSettings::kind, MotionSettings{}});
  return rules;
}

std::vector<Rule> make_rules(const std::vector<RuleSettings>& settings, const FrameLayout& layout,
                             double fps, const std::string& prefix) {
  std::vector<Rule> rules;
  for (const RuleSettings& rule : settings) {
    if (!rule.enabled) continue;
    const RuleContext context{layout, fps, rule.region.value_or(layout.whole()),
                              prefix + rule.name};
    if (const Region& region = context.region; intersection(region, layout.whole()) != region)
      throw config::refusal(context.key + ".region",
                            config::to_text(config::region().write(region)),
                            "reaches outside the {0}x{1} frame: x + width may be at most {0}, and "
                            "y + height at most {1}",
                            layout.width, layout.height);
    rules.push_back(
        std::visit([&](const auto& kind) { return kind.make_rule(context); }, rule.kind));
    rules.back().name = rule.name;
  }
  return rules;
}

}  // namespace camtrig
