#pragma once

#include "processing/fpm/search/bright_field.hpp"
#include "processing/fpm/search/trials.hpp"
#include "processing/fpm/settings.hpp"

namespace camtrig::fpm {

/// A model that departs from what the user gave must lower the misfit by this share.
constexpr double margin = 0.04;

/// The tile that the search works on, and what all its steps share.
struct Probe {
  const View& view;
  const Settings& settings;
  bool is_tiled;  ///< Whether the field has more tiles.
  double contrast;
  BrightField bright;
  std::function<void()> on_trial;

  const Optics& optics() const { return view.experiment().optics; }
  Point position_mm() const { return view.experiment().mm_from_middle(view.region()); }

  /// The settings, with the plainest value for each that is left open.
  Model given() const;

  // Frames for trials, from the axis outward.
  /// The bright field and the rings next to it, where most of the signal is.
  std::vector<int> innermost(std::vector<int> shots) const;
  /// For while the board's place is rough: one frame on the wrong side of the rim drowns all else.
  std::vector<int> clear_of_rim(const View& seen, const Model& model) const;

  /// On at most 128 pixels a side, for trials by the hundred.
  Trials quick(const View& seen, std::vector<int> shots) const {
    return {seen, std::move(shots), 128, on_trial};
  }
  Trials whole(std::vector<int> shots) const {
    return {view, std::move(shots), INT32_MAX, on_trial};
  }

  // Those that the settings leave open. `scale` multiplies their first steps.
  std::vector<Knob> focus_knobs(double scale) const;
  std::vector<Knob> astigmatism_knobs() const;
  std::vector<Knob> offset_knobs(double scale) const;
  std::vector<Knob> rotation_knobs(double scale) const;
  std::vector<Knob> board_knobs(double scale) const;
};

inline std::vector<Knob> operator+(std::vector<Knob> some, const std::vector<Knob>& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

/// Roughly: the board's orientation, rotation and offset, the defocus and the astigmatism.
Model orient_and_focus(const Probe& probe);

}  // namespace camtrig::fpm
