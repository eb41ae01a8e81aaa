#pragma once

#include "trigger/score/background.hpp"

namespace camtrig {

/// The mean and variance of each bin, accumulated over quiet epochs. See `Scorer` for the steps.
struct HistogramBackground {
  int cells;
  EpochRecord* epoch;
  float* mean;
  float* variance;
  // Running totals of this epoch.
  double* sum;
  double* sum_of_squares;

  CAMTRIG_HOST_DEVICE HistogramBackground(Carver& block, int bins)
      : cells(bins),
        epoch(block.take<EpochRecord>()),
        mean(block.take<float>(bins)),
        variance(block.take<float>(bins)),
        sum(block.take<double>(bins)),
        sum_of_squares(block.take<double>(bins)) {}

  template <class Team>
  CAMTRIG_HOST_DEVICE void prime(const std::uint32_t* /*counts*/, Range /*range*/) const {}

  template <class Team>
  CAMTRIG_HOST_DEVICE void tally(const Lesson& lesson, Range range) const {
    if (range.begin == 0) epoch->note<Team>(lesson);
    lesson.in_groups<Team>([&](int first, auto group) {
      for_each<Team>(range, [&](int bin) {
        double total = sum[bin];
        double squares = sum_of_squares[bin];
        for (int i = 0; i < group.value; ++i) {
          const double count = static_cast<int>(lesson.sums(first + i)[bin]);
          total += count;
          squares += count * count;
        }
        sum[bin] = total;
        sum_of_squares[bin] = squares;
      });
    });
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void renew(EpochEnd end, Range range) const {
    const Renewal renewal = epoch->renewal(end);
    const double frames = epoch->frames;
    const double old = epoch->past_weight(renewal);
    for_each<Team>(range, [&](int bin) {
      if (renewal == Renewal::replace || renewal == Renewal::blend) {
        const double seen = sum[bin] / frames;
        const double within = greatest(sum_of_squares[bin] - seen * sum[bin], 0.0);
        // The step between epochs counts as spread, so that a drifting scene does not fire.
        const double step = seen - mean[bin];
        const double between = step * step * old * frames / (old + frames);
        variance[bin] = (old * variance[bin] + within + between) / (old + frames - 1);
        mean[bin] = (old * mean[bin] + sum[bin]) / (old + frames);
      }
      sum[bin] = sum_of_squares[bin] = 0;
    });
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void summarise(EpochEnd end) const {
    if (end != EpochEnd::none) once<Team>([&] { epoch->close(epoch->renewal(end), 1); });
  }
};

}  // namespace camtrig
