#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/value_json.hpp"
#include "pipeline/frame_report.hpp"

namespace camtrig::cli {

/// How close each rule came over a clip, so that an empty result can be judged.
class RuleSummary {
 public:
  void add(const FrameReport& frame);

  Json json() const;
  /// A line for each rule.
  std::string text() const;

 private:
  struct Peak {
    float score;
    FrameNumber frame;
  };
  struct Span {
    std::string name;
    std::optional<double> min, max;
  };
  struct Tally {
    std::string name;
    float threshold;
    std::int64_t runs = 0;
    std::optional<Peak> highest;
    std::optional<Peak> nearest_miss;  ///< The highest outside its runs.
    std::vector<Span> readings;
  };

  std::vector<Tally> rules_;
};

}  // namespace camtrig::cli
