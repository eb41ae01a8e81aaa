#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

struct ReadingSpec {
  const char* name;
  const char* meaning;
  double lowest;
  double highest;
  double hysteresis;  ///< The default.
};

/// The `limit.READING.*` keys of a monitor.
class LimitSettings {
 public:
  struct Limit {
    std::optional<double> min, max, hysteresis;
  };

  explicit LimitSettings(std::span<const ReadingSpec> specs)
      : specs_(specs), limits_(specs.size()) {}

  void declare(const config::Section& section);
  /// Throws UsageError at limits that cannot be met, or at one on a reading after the first
  /// `readings`, which would need the setting `lacking`.
  void check(const std::string& key, std::size_t readings, const char* lacking = "") const;

  std::span<const ReadingSpec> specs() const { return specs_; }
  std::vector<std::string> names(std::size_t readings) const;
  Limit& operator[](std::size_t reading) { return limits_[reading]; }
  const Limit& operator[](std::size_t reading) const { return limits_[reading]; }

 private:
  std::span<const ReadingSpec> specs_;
  std::vector<Limit> limits_;
};

/// A judge that makes readings of each frame, and is true while one is outside its limits. The
/// score is the number of readings that are.
class Monitor : public Judge {
 public:
  Monitor(const LimitSettings& limits, std::size_t readings);

  void judge(const Hearing& hearing, Verdict& verdict) final;
  std::string explain(const Verdict& verdict) const final;
  void inherit(const Judge& old) override;

 protected:
  /// `readings` has room for every spec, and holds no values.
  virtual void read(const Hearing& hearing, Verdict& verdict, std::span<Reading> readings) = 0;

 private:
  struct Watch {
    std::size_t reading;
    const char* name;
    double min, max;
    double clear_min, clear_max;  ///< Once broken, it must come back to between these.
    bool broken = false;
  };

  std::vector<Reading> readings_;
  std::size_t shown_;
  std::vector<Watch> watches_;
};

}  // namespace camtrig
