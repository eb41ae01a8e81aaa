#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "trigger/analyser.hpp"

namespace camtrig {

/// What the CPU analyser has worked out for recent frames, a row for each. Learning from a group of
/// frames costs little more than from one, so rows are kept until they make a group.
/// A `frame` counts from the start of the latest batch.
class Worksheet {
 public:
  Worksheet(const Analysis& analysis, int bands, int wanted_batch)
      : rules_(static_cast<int>(analysis.scorers.size())),
        counters_(analysis.plan.counters),
        report_size_(analysis.report_size),
        // An odd number of cache lines a row keeps a cell's sums out of each other's cache sets.
        stride_(((analysis.plan.size + 15) / 16 | 1) * 16),
        max_batch_(std::clamp(most_words / (stride_ + report_size_), 1, wanted_batch)),
        group_(std::clamp(4 * most_words / stride_, 1, Lesson::group)),
        rows_(std::max(max_batch_ / group_, 1) * group_),
        sums_(stride_ * rows_),
        findings_(rules_ * rows_),
        reports_(report_size_ * max_batch_),
        band_counters_((bands - 1) * max_batch_ * counters_),
        band_findings_((bands - 1) * max_batch_ * rules_) {}

  /// For the next batch, once `take_lesson` has followed this one.
  int room() const { return std::min(max_batch_, rows_ - end_ % rows_); }

  void begin_batch(int frames) {
    if (learnt_ == end_) learnt_ = end_ = 0;
    batch_ = std::exchange(end_, end_ + frames);
  }

  std::uint32_t* sums(int frame) { return &sums_[(batch_ + frame) * stride_]; }
  std::uint32_t* report(int frame) { return reports_.data() + frame * report_size_; }

  // The first band works in the frame's own, and the others' are then added to them.
  std::uint32_t* counters(int band, int frame) {
    if (band == 0) return sums(frame);
    return band_counters_.data() + ((band - 1) * max_batch_ + frame) * counters_;
  }
  Finding* findings(int band, int frame) {
    if (band == 0) return findings_.data() + (batch_ + frame) * rules_;
    return band_findings_.data() + ((band - 1) * max_batch_ + frame) * rules_;
  }

  /// The first rule's lesson in the latest batch.
  Lesson batch_lesson() const { return lesson_in({batch_, end_}); }

  /// The same in the rows that have not been taken yet: `all`, or else whole groups.
  Lesson take_lesson(bool all) {
    const int end = all ? end_ : end_ - (end_ - learnt_) % group_;
    return lesson_in({std::exchange(learnt_, end), end});
  }

 private:
  static constexpr int most_words = 1 << 21;

  Lesson lesson_in(Range rows) const {
    return {rows.end - rows.begin, sums_.data() + rows.begin * stride_,
            static_cast<std::size_t>(stride_), findings_.data() + rows.begin * rules_,
            static_cast<std::size_t>(rules_)};
  }

  int rules_;
  int counters_;
  int report_size_;
  int stride_;
  int max_batch_;
  int group_;
  int rows_;
  std::vector<std::uint32_t> sums_;
  std::vector<Finding> findings_;
  std::vector<std::uint32_t> reports_;
  std::vector<std::uint32_t> band_counters_;
  std::vector<Finding> band_findings_;
  // Rows.
  int learnt_ = 0;
  int batch_ = 0;
  int end_ = 0;
};

}  // namespace camtrig
