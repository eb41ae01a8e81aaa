#pragma once

#include <string>
#include <vector>

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

/// A rule made of others, its members.
struct CombinationSettings {
  std::vector<std::string> of;

  void declare(const config::Section& section);

 protected:
  Rule combine(const RuleContext& context, bool needs_all) const;
};

struct AllSettings : CombinationSettings {
  static constexpr const char* kind = "all";
  Rule make_rule(const RuleContext& context) const { return combine(context, true); }
};

struct AnySettings : CombinationSettings {
  static constexpr const char* kind = "any";
  Rule make_rule(const RuleContext& context) const { return combine(context, false); }
};

}  // namespace camtrig
