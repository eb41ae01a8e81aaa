#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/entries.hpp"
#include "config/value_json.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {

/// A loaded library. It stays loaded until the process ends, so only a worker makes one.
class Plugin {
 public:
  /// Throws Error if it is broken or of another version, and UsageError at a wrong setting.
  explicit Plugin(const Path& library, const config::Entries& settings = {});

  std::string summary() const { return calls_->summary ? calls_->summary : ""; }
  /// For each: `key`, `accepts`, `help`, `is_path`, and its present value as `value_name`.
  Json settings(const char* value_name) const;

  // As for Stage.
  std::vector<Path> check(const Path& output) const;
  bool gains_from_gpu(const camtrig_host& host) const;
  std::string start_gpu() const;
  void run(const camtrig_host& host) const;
  std::optional<double> compare(const Path& cpu, const Path& gpu) const;

 private:
  const camtrig_setting* setting(std::size_t index) const;
  void assign(const config::Entries& entries, const std::string& stage) const;

  const camtrig_stage* calls_;
};

}  // namespace camtrig::stage
