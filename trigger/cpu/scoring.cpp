#include "trigger/cpu/scoring.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trigger/cpu/scoring.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Flattening pulls the shared arithmetic into each target's function, where it is vectorised.
HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {
namespace {

HWY_FLATTEN Finding score_piece(const Scorer& scorer, const Evidence& frame, int piece,
                                int pieces) {
  return scorer.score<Solo>(Evidence(frame), piece, pieces);
}

HWY_FLATTEN void learn_piece(const Scorer& scorer, Scorer::Step step, const Lesson& lesson,
                             EpochEnd end, int piece, int pieces) {
  scorer.learn<Solo>(step, lesson, end, piece, pieces);
}

}  // namespace
}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camtrig {

HWY_EXPORT(score_piece);
HWY_EXPORT(learn_piece);

Finding score_on_cpu(const Scorer& scorer, const Evidence& frame, int piece, int pieces) {
  return HWY_DYNAMIC_DISPATCH(score_piece)(scorer, frame, piece, pieces);
}

void learn_on_cpu(const Scorer& scorer, Scorer::Step step, const Lesson& lesson, EpochEnd end,
                  int piece, int pieces) {
  HWY_DYNAMIC_DISPATCH(learn_piece)(scorer, step, lesson, end, piece, pieces);
}

}  // namespace camtrig
#endif
