#include "trigger/rules/combination.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace camtrig {
namespace {

struct Member {
  std::size_t index;
  std::string name;
  float threshold;
  bool is_true = false;
};

/// The score is that of the deciding member, over its threshold.
class CombinationJudge final : public Judge {
 public:
  CombinationJudge(std::vector<Member> members, bool needs_all)
      : members_(std::move(members)), needs_all_(needs_all) {}

  void judge(const Hearing& hearing, Verdict& verdict) override {
    Finding merged;
    float weakest = std::numeric_limits<float>::max();
    std::size_t judged = 0;
    for (Member& member : members_) {
      const Verdict& own = hearing.verdicts[member.index];
      member.is_true = own.is_true;
      judged += own.judged;
      weakest = std::min(weakest, own.finding.score / member.threshold);
      merged = MergeFindings{}(merged, {.score = own.finding.score / member.threshold,
                                        .hits = own.is_true,
                                        .where = own.is_true ? own.finding.where : Bounds{}});
    }
    const std::size_t needed = needs_all_ ? members_.size() : 1;
    if (needs_all_) merged.score = weakest;
    merged.is_true = merged.hits >= needed;
    verdict.finding = merged;
    verdict.judged = judged >= needed;
  }

  std::string explain(const Verdict& /*verdict*/) const override {
    std::vector<std::string> names;
    for (const Member& member : members_)
      if (member.is_true) names.push_back(member.name);
    return fmt::format("{} true", fmt::join(names, " and "));
  }

 private:
  std::vector<Member> members_;
  bool needs_all_;
};

}  // namespace

void CombinationSettings::declare(const config::Section& section) {
  section.add(
      "of", of,
      config::list(config::text(), R"(a list of rules' names, such as ["left", "right"])"),
      "The rules that it is made of. Unless given an `action`, they do nothing by themselves.");
}

Rule CombinationSettings::combine(const RuleContext& context, bool needs_all) const {
  if (of.empty()) throw UsageError(R"({0} needs {0}.of, such as ["left", "right"])", context.key);
  std::vector<Member> members;
  std::int64_t rearm_frames = 1;
  for (const std::string& name : of) {
    const auto member = std::ranges::find(context.earlier, name, &Rule::name);
    members.push_back(
        {static_cast<std::size_t>(member - context.earlier.begin()), name, member->threshold});
    rearm_frames = std::max(rearm_frames, member->rearm_frames);
  }
  return {.make_judge =
              [=](const Rule&) { return std::make_unique<CombinationJudge>(members, needs_all); },
          .rearm_frames = rearm_frames};
}

}  // namespace camtrig
