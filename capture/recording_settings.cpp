#include "capture/recording_settings.hpp"

namespace camtrig {
namespace {

/// A bare number or a 0 is refused: a slip here would delete recordings.
config::Codec<config::Amount> size() {
  const auto amount = config::length_or_size();
  return {R"(a size such as "500GB")",
          [amount](const config::Entry& entry) {
            const auto read = amount.read(entry);
            return read && read->unit == config::Amount::Unit::bytes && read->count > 0
                       ? read
                       : std::nullopt;
          },
          amount.write};
}

}  // namespace

void RecordingSettings::declare(const config::Section& section) {
  section.add("dir", dir, config::path(), "Where `serve` saves recordings.");
  section.add(
      "second_dir", second_dir, config::path(),
      "Where they go while `recording.dir` is full or failing. Default: they wait in the ring.");
  section.add("retry", retry, config::flag(),
              "Whether a recording that fails is held and tried again, instead of given up.");
  section.add("warn_below", warn_below, size(),
              "Less free space raises the `disk_low` alarm. Default and least: three events of "
              "each camera.");
  section.add(
      "keep_size", keep_size, size(),
      "Past this much in a directory, its oldest recordings are deleted. Default: none ever is.");
  section.add("keep_days", keep_days, config::number(0.001, 100'000, "days"),
              "Older recordings are deleted. Default: none ever is.");
}

}  // namespace camtrig
