#pragma once

#include <type_traits>
#include <variant>

#include "trigger/score/brightness_scorer.hpp"
#include "trigger/score/histogram_scorer.hpp"
#include "trigger/score/laser_reporter.hpp"
#include "trigger/score/motion_scorer.hpp"
#include "trigger/score/relative_brightness_scorer.hpp"
#include "trigger/score/sums_reporter.hpp"

namespace camtrig {

/// A kind that hands numbers to the host, which makes readings of them.
template <class Kind>
concept Reporter = requires(Kind kind) { kind.report_size(); };

/// A rule's arithmetic, as plain data that a back end may copy to its device.
///
/// A frame is scored in up to `parts()` parts, and frames in any order, because the background
/// changes only between epochs. Learning goes in frame order, in up to `cells()` pieces:
///
///     prime, summarise   once, on the first frame, before it is scored
///     tally              after each batch is scored; changes nothing that scoring reads
///     renew, summarise   at the end of an epoch
class Scorer {
 public:
  template <class Kind>
  explicit Scorer(const Kind& kind) : kind_(kind) {}

  /// Where the rule's own lie among a frame's sums, and in its report.
  void place(int sums_offset, int report_offset) {
    sums_offset_ = sums_offset;
    report_offset_ = report_offset;
  }

  /// The back end's copies of the background, `background_bytes()` that start as zeros, and of the
  /// rule's mask if it has one.
  void attach(std::byte* background, const Coverage* mask) {
    background_ = background;
    std::visit(
        [mask](auto& kind) {
          if constexpr (requires { kind.mask; }) kind.mask = mask;
        },
        kind_);
  }

  /// How many words a frame it reports to the host, in place of a finding.
  CAMTRIG_HOST_DEVICE int report_size() const {
    return visit([]<class Kind>(const Kind& kind) {
      if constexpr (Reporter<Kind>)
        return kind.report_size();
      else
        return 0;
    });
  }

  /// Null if it is of another kind.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&kind_);
  }

  /// Whether it looks at some pixels again, besides its sums.
  bool reads_pixels() const { return std::holds_alternative<LaserReporter>(kind_); }

  std::size_t background_bytes() const {
    Carver block(nullptr);
    visit([&](const auto& kind) { kind.carve(block); });
    return block.used();
  }

  CAMTRIG_HOST_DEVICE int parts() const {
    return visit([](const auto& kind) { return kind.parts(); });
  }

  CAMTRIG_HOST_DEVICE int cells() const {
    return visit([&](const auto& kind) { return background_of(kind).cells; });
  }

  /// Scores piece `piece` of `pieces` of a frame. Merge the pieces with `MergeFindings`.
  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const Evidence& frame, int piece, int pieces) const {
    const Range range = piece_of(parts(), piece, pieces);
    if (range.begin == range.end) return {};
    const std::uint32_t* sums = frame.sums + sums_offset_;
    return visit([&]<class Kind>(const Kind& kind) {
      if constexpr (Reporter<Kind>) {
        kind.template report<Team>(
            {sums, frame.pixels, frame.report + report_offset_, frame.layout}, range);
        return Finding{};
      } else {
        return kind.template score<Team>(background_of(kind), sums, range);
      }
    });
  }

  enum class Step : std::uint8_t { prime, tally, renew, summarise };

  /// Takes piece `piece` of `pieces` of a learning step. `end` is `none` after priming.
  template <class Team>
  CAMTRIG_HOST_DEVICE void learn(Step step, Lesson lesson, EpochEnd end, int piece,
                                 int pieces) const {
    lesson.first_sums += sums_offset_;
    visit([&](const auto& kind) {
      const auto past = background_of(kind);
      if constexpr (!std::is_same_v<decltype(past), const NoBackground>) {
        if (step == Step::summarise) {
          if (piece == 0) past.template summarise<Team>(end);
          return;
        }
        const Range range = piece_of(past.cells, piece, pieces);
        if (range.begin == range.end) return;
        if (step == Step::prime) past.template prime<Team>(lesson.sums(0), range);
        if (step == Step::tally) past.template tally<Team>(lesson, range);
        if (step == Step::renew) past.template renew<Team>(end, range);
      }
    });
  }

 private:
  using Kinds = std::variant<BrightnessScorer, HistogramScorer, MotionScorer,
                             RelativeBrightnessScorer, LaserReporter, SumsReporter>;

  /// std::visit may throw, so a GPU cannot run it.
  template <std::size_t Index = 0, class Body>
  CAMTRIG_HOST_DEVICE std::invoke_result_t<Body, BrightnessScorer> visit(Body body) const {
    if constexpr (Index + 1 < std::variant_size_v<Kinds>) {
      if (kind_.index() != Index) return visit<Index + 1>(body);
    }
    // A copy lives in registers, where no store to the background can seem to change it.
    const auto kind = *std::get_if<Index>(&kind_);
    return body(kind);
  }

  template <class Kind>
  CAMTRIG_HOST_DEVICE auto background_of(const Kind& kind) const
      -> decltype(kind.carve(std::declval<Carver&>())) {
    Carver block(background_);
    return kind.carve(block);
  }

  Kinds kind_;
  std::byte* background_ = nullptr;
  int sums_offset_ = 0;
  int report_offset_ = 0;
};

static_assert(std::is_trivially_copyable_v<Scorer>);

}  // namespace camtrig
