#include "processing/jobs/job_settings.hpp"

#include <algorithm>

namespace camtrig::jobs {
namespace {

using config::Amount;

constexpr std::size_t most_steps = 64;

/// An amount in `unit` alone, from `least` to `most`.
template <class T>
config::Codec<T> amount(Amount::Unit unit, double least, double most, std::string accepts) {
  const auto any = config::length_or_size();
  return {std::move(accepts),
          [=](const config::Entry& entry) -> std::optional<T> {
            const auto read = any.read(entry);
            if (!read || read->unit != unit || read->count < least || read->count > most)
              return std::nullopt;
            return static_cast<T>(read->count);
          },
          [=](const T& held) { return any.write({static_cast<double>(held), unit}); }};
}

config::Codec<std::string> suffix_codec() {
  const auto text = config::text();
  return {R"(the end of a file's name, such as "_clean.tif")",
          [text](const config::Entry& entry) {
            const auto read = text.read(entry);
            return read && read->find('/') == std::string::npos ? read : std::nullopt;
          },
          text.write};
}

config::Codec<std::string> backend_codec() {
  const auto text = config::text();
  const auto choice = config::choice_index({"auto", "cpu", "gpu", "both"});
  return {choice.accepts,
          [=](const config::Entry& entry) {
            return choice.read(entry) ? text.read(entry) : std::nullopt;
          },
          text.write};
}

config::Codec<StageSetting> stage_setting(const std::string& key) {
  return {"what `camtrig stages` says",
          [key](const config::Entry& entry) -> std::optional<StageSetting> {
            return StageSetting{key, entry.value, entry.base};
          },
          [](const StageSetting& held) { return held.value; }};
}

StepSettings named_step(const std::string& name, const config::Entries& entries,
                        const std::string& prefix) {
  StepSettings step{name};
  for (const config::Entry& entry : entries) {
    if (!entry.key.starts_with(prefix)) continue;
    const std::string key = entry.key.substr(prefix.size());
    if (std::ranges::count(step.set, key, &StageSetting::key) == 0) step.set.push_back({key});
  }
  return step;
}

}  // namespace

config::Codec<double> time_limit_codec() {
  return amount<double>(Amount::Unit::seconds, 0.001, longest_time_limit,
                        R"(a time such as "90s" or "2h")");
}

config::Codec<std::int64_t> memory_limit_codec() {
  return amount<std::int64_t>(Amount::Unit::bytes, least_memory_limit, 1e15,
                              R"(a size such as "8GB", from 1MB)");
}

void StepSettings::declare(const config::Section& section) {
  section.add("stage", stage, config::text(),
              "What it runs. A step named after a stage needs none.");
  section.add("suffix", suffix, suffix_codec(),
              "Its output is named after the recording, with this in place of `.cine`.");
  section.add("backend", backend, backend_codec(), "As `--backend` of `camtrig run`.");
  for (StageSetting& setting : set)
    section.add("set." + setting.key, setting, stage_setting(setting.key),
                "A setting of the stage.");
}

void ChainSettings::declare(const config::Section& section) {
  const auto names = config::list(config::text(), "a list of names");
  section.add("enabled", enabled, config::flag(), "Whether new recordings go through the chain.");
  section.add("cameras", cameras, names, "Only these cameras' recordings. Default: all.");
  section.add("rules", rules, names,
              "Only recordings that one of these rules began; `manual` is by hand. Default: all.");
  section.add("dir", dir, config::path(),
              "Where its outputs go. Default: `results/CHAIN` in `jobs.dir`.");
  section.add("priority", priority, config::integer(-1000, 1000),
              "Of its jobs. Higher starts first, and `job submit` gives 0.");
  for (StepSettings& step : steps) step.declare(section.under("step").under(step.name));
}

void JobSettings::declare(const config::Section& section) {
  const auto folders = config::list(config::path(), "a list of folders");
  section.add("dir", dir, config::path(), "The queue's database and logs. Made by the first job.");
  section.add("roots", roots, folders,
              "Where jobs may read and write, besides `recording.dir` and `jobs.dir`.");
  section.add("plugins", plugins, folders, "Where to look for stages, besides camtrig's own.");
  section.add("runner", runner,
              config::choice<RunnerKind>({runner_names.begin(), runner_names.end()}),
              "What runs the jobs.");
  section.add("slurm_options", slurm_options,
              config::list(config::text(), R"(a list such as ["--partition=gpu", "--gpus=1"])"),
              "More options for `sbatch`.");
  section.add("workers", workers, config::integer(0, 1000),
              "How many jobs run at once; 0 holds the queue. Default: 2, or 100 with Slurm.");
  section.add("time_limit", time_limit, time_limit_codec(),
              "A job that has no limit of its own fails after running this long.");
  section.add("memory_limit", memory_limit, memory_limit_codec(),
              "Likewise for memory. Default: what is free at its start, over `workers` + 1.");
  section.add("give_way", give_way, config::flag(),
              "Jobs get only idle CPU and disk time, and pause while capture is behind.");
  section.add("share_gpu", share_gpu, config::flag(),
              "Lets jobs use the card on which a camera is armed, which delays its verdicts.");
  section.add("keep", keep, config::integer(1, 10'000'000),
              "How many ended jobs stay listed, with their logs. Outputs are never deleted.");
  for (ChainSettings& chain : chains) chain.declare(section.under("chain").under(chain.name));
}

std::vector<ChainSettings> named_chains(const config::Entries& entries) {
  std::vector<ChainSettings> chains;
  std::size_t steps = 0;
  for (const std::string& name : config::names_under(entries, "jobs.chain.")) {
    ChainSettings& chain = chains.emplace_back(ChainSettings{name});
    const std::string prefix = fmt::format("jobs.chain.{}.step.", name);
    for (const std::string& step : config::names_under(entries, prefix)) {
      if (++steps > most_steps)
        throw UsageError("jobs.chain: too many steps: all chains together take {}", most_steps);
      chain.steps.push_back(named_step(step, entries, fmt::format("{}{}.set.", prefix, step)));
    }
  }
  return chains;
}

}  // namespace camtrig::jobs
