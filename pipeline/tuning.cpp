#include "pipeline/tuning.hpp"

#include <algorithm>

#include "pipeline/reference.hpp"

namespace camtrig {
namespace {

constexpr std::int64_t fewest_learning_frames = 8;
constexpr std::int64_t most_frames = 200'000'000;

/// Fills in the defaults that depend on the source, in frames, and checks their ranges.
CameraSettings resolve(CameraSettings settings, const SourceInfo& source, std::int64_t epoch) {
  const auto frames = [&](const config::Amount& length) { return length.frames(source.fps); };
  const auto as_amount = [](std::int64_t count) {
    return config::Amount{static_cast<double>(count)};
  };
  const auto require = [&](const char* key, const config::Amount& length, std::int64_t least,
                           std::int64_t most, const char* why) {
    if (frames(length) < least || frames(length) > most)
      throw config::refusal(settings.prefix() + key, length.text(),
                            "that is {} frames; {}use {} to {}", frames(length), why, least, most);
  };
  require("pre", settings.pre, 0, most_frames / 10, "");
  require("post", settings.post, 0, most_frames / 10, "");
  if (!settings.wiring.lag)
    settings.wiring.lag = settings.wiring.can_be_summoned() ? config::seconds(0.25) : as_amount(0);
  require("lag", *settings.wiring.lag, 0, most_frames / 10, "");
  const std::int64_t event = frames(settings.pre) + 1 + frames(settings.post);

  if (!settings.max_length)
    settings.max_length = as_amount(std::max(frames(config::seconds(10)), 4 * event));
  require("max_length", *settings.max_length, event, most_frames,
          "it must hold pre, the event's frame and post, so ");
  if (!settings.learn)
    settings.learn = as_amount(
        std::max(std::min(epoch, source.frames.value_or(4 * epoch) / 4), fewest_learning_frames));
  require("learn", *settings.learn, fewest_learning_frames, most_frames, "");
  settings.source.fps = source.fps;
  return settings;
}

}  // namespace

Tuning make_tuning(const CameraSettings& given, const SourceInfo& source, int number) {
  const auto frames = [&](const config::Amount& length) { return length.frames(source.fps); };
  const std::int64_t epoch = std::max<std::int64_t>(32, frames(config::seconds(0.1)));
  CameraSettings settings = resolve(given, source, epoch);
  config::Schema schema;
  settings.declare(config::Section(schema));
  const auto policy =
      std::make_shared<const EventPolicy>(EventPolicy{.camera = settings.name,
                                                      .pre = frames(settings.pre),
                                                      .post = frames(settings.post),
                                                      .extend = settings.extend,
                                                      .max_length = frames(*settings.max_length),
                                                      .settings_number = number,
                                                      .settings = config::values_of(schema)});

  const bool is_summoned = source.live && (given.wiring.lag || given.wiring.can_be_summoned());
  // And the frame in which the summons is answered.
  const std::int64_t lag = is_summoned ? frames(*settings.wiring.lag) + 1 : 0;
  Tuning tuning{
      .rules = make_rules(settings.rules, source.layout, source.fps, settings.prefix() + "rule."),
      .epochs = {frames(*settings.learn), epoch},
      .policy = policy,
      .lag = lag,
      .history = policy->pre + 1 + lag,
      .stuck_after = policy->extend ? policy->max_length - policy->pre
                                    : std::max(policy->post, frames(config::seconds(1)))};
  for (Rule& rule : tuning.rules)
    if (rule.reference)
      load_reference(rule, source.layout, settings.prefix() + "rule." + rule.name + ".reference");
  // A run that pauses for longer than `post` takes the frames of the pause from the history.
  if (policy->extend)
    for (const Rule& rule : tuning.rules)
      tuning.history = std::max(tuning.history, rule.rearm_frames - policy->post);
  return tuning;
}

}  // namespace camtrig
