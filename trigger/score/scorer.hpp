#pragma once

#include <type_traits>
#include <variant>

#include "trigger/score/brightness_scorer.hpp"
#include "trigger/score/histogram_scorer.hpp"
#include "trigger/score/motion_scorer.hpp"

namespace camtrig {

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

  /// The back end's copy of the background: `background_bytes()` that start as zeros.
  void attach(std::byte* background) { background_ = background; }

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
  CAMTRIG_HOST_DEVICE Finding score(const std::uint32_t* sums, int piece, int pieces) const {
    const Range range = piece_of(parts(), piece, pieces);
    if (range.begin == range.end) return {};
    return visit([&](const auto& kind) {
      return kind.template score<Team>(background_of(kind), sums, range);
    });
  }

  enum class Step : std::uint8_t { prime, tally, renew, summarise };

  /// Takes piece `piece` of `pieces` of a learning step. `end` is `none` after priming.
  template <class Team>
  CAMTRIG_HOST_DEVICE void learn(Step step, const Lesson& lesson, EpochEnd end, int piece,
                                 int pieces) const {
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
  using Kinds = std::variant<BrightnessScorer, HistogramScorer, MotionScorer>;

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
};

static_assert(std::is_trivially_copyable_v<Scorer>);

}  // namespace camtrig
