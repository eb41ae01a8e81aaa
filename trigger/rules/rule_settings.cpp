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

const CombinationSettings* as_combination(const RuleSettings& rule) {
  if (const auto* all = std::get_if<AllSettings>(&rule.kind)) return all;
  return std::get_if<AnySettings>(&rule.kind);
}

Action action_of(const RuleSettings& rule, const std::vector<RuleSettings>& all) {
  const auto has_it_as_member = [&](const RuleSettings& other) {
    const CombinationSettings* combination = as_combination(other);
    return other.enabled && combination != nullptr &&
           std::ranges::count(combination->of, rule.name) > 0;
  };
  if (rule.action) return *rule.action;
  if (std::ranges::any_of(all, has_it_as_member)) return Action::none;
  const bool is_monitor =
      std::visit([](const auto& kind) { return requires { kind.limits; }; }, rule.kind);
  return is_monitor ? Action::alarm : Action::record;
}

RuleContext context_for(const RuleSettings& rule, const FrameLayout& layout, double fps,
                        const std::string& key) {
  const Region region = rule.region.value_or(layout.whole());
  const auto require_inside = [&](const char* name, const Region& part) {
    if (intersection(part, layout.whole()) != part)
      throw config::refusal(key + name, config::to_text(config::region().write(part)),
                            "reaches outside the {0}x{1} frame: x + width may be at most {0}, and "
                            "y + height at most {1}",
                            layout.width, layout.height);
  };
  require_inside(".region", region);
  for (const Region& part : rule.ignore) require_inside(".ignore", part);
  RuleContext context{layout, fps, region, make_mask(region, rule.ignore), key};
  if (context.pixels() == 0)
    throw UsageError("{}.ignore hides the whole region: leave some of it", key);
  return context;
}

/// The next rule to make: one that measures while any is left, then one whose members are made.
auto next_ready(const std::vector<const RuleSettings*>& waiting, const std::vector<Rule>& made,
                const std::string& prefix) {
  const auto is_made = [&](const std::string& name) {
    return std::ranges::count(made, name, &Rule::name) > 0;
  };
  auto next = std::ranges::find_if(
      waiting, [](const RuleSettings* rule) { return as_combination(*rule) == nullptr; });
  if (next == waiting.end())
    next = std::ranges::find_if(waiting, [&](const RuleSettings* rule) {
      return std::ranges::all_of(as_combination(*rule)->of, is_made);
    });
  if (next != waiting.end()) return next;
  for (const RuleSettings* rule : waiting)
    for (const std::string& name : as_combination(*rule)->of)
      if (!is_made(name) && std::ranges::count(waiting, name, &RuleSettings::name) == 0)
        throw UsageError("{}{}.of names {}, but no enabled rule has that name", prefix, rule->name,
                         name);
  throw UsageError("{}{}.of leads in a circle: a rule cannot be made of itself", prefix,
                   waiting.front()->name);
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
  if (as_combination(*this) == nullptr) {
    section.add("region", region, config::region(),
                "Where the rule looks. Default: the whole frame.");
    section.add("ignore", ignore,
                config::list(config::region(), "a list of up to 256 [x, y, width, height]"),
                "Parts of the frame whose pixels do not count.");
  }
  section.add("action", action, config::choice<Action>({"record", "alarm", "none"}),
              "What happens when it turns true. Default: `alarm` for a monitor, `none` for a "
              "member of `all` or `any`, else `record`.");
  section.add("min_frames", min_frames, config::length(),
              "It turns true once its condition has held for this long.");
  section.add("holdoff", holdoff, config::length(),
              "For this long after an event of its own it makes no other.");
  section.add("max_events", max_events, config::integer(1, std::numeric_limits<int>::max()),
              "It makes no more events than this; 1 is one shot. Default: no limit.");
  declare_own(section);
}

void RuleSettings::declare_own(const config::Section& section) {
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
  if (rules.size() > max_measures)
    throw UsageError("{} rules are too many: a camera takes {}", rules.size(), max_measures);
  return rules;
}

void add_default_rule(std::vector<RuleSettings>& rules) {
  const auto suffices = [&](const RuleSettings& rule) {
    return rule.name == MotionSettings::kind || action_of(rule, rules) == Action::record;
  };
  if (std::ranges::none_of(rules, suffices))
    rules.push_back({MotionSettings::kind, MotionSettings{}});
}

std::vector<Rule> make_rules(const std::vector<RuleSettings>& settings, const FrameLayout& layout,
                             double fps, const std::string& prefix) {
  std::vector<const RuleSettings*> waiting;
  for (const RuleSettings& rule : settings)
    if (rule.enabled) waiting.push_back(&rule);

  std::vector<Rule> rules;
  while (!waiting.empty()) {
    const auto next = next_ready(waiting, rules, prefix);
    const RuleSettings& given = **next;
    waiting.erase(next);
    RuleContext context = context_for(given, layout, fps, prefix + given.name);
    context.earlier = rules;
    Rule rule = std::visit([&](const auto& kind) { return kind.make_rule(context); }, given.kind);
    rule.name = given.name;
    rule.basis += std::visit([](const auto& kind) { return kind.kind; }, given.kind);
    rule.region = context.region;
    rule.mask = std::move(context.mask);
    rule.action = action_of(given, settings);
    rule.min_frames = given.min_frames.frames(fps);
    rule.holdoff_frames = given.holdoff.frames(fps);
    if (given.max_events) rule.max_events = *given.max_events;
    rules.push_back(std::move(rule));
  }
  return rules;
}

}  // namespace camtrig
