#pragma once

#include <functional>
#include <vector>

#include "processing/fpm/model/view.hpp"

namespace camtrig::fpm {

/// The usual misfit heeds little but the bright field. That shows the board's offset and the focus,
/// but its rotation shows only if the dark-field frames count as much.
enum class Weighing : std::uint8_t { by_energy, evenly, both_ways };

struct Rated {
  Model model;
  double misfit = 0;
};

/// A number of the model to search along, and the first step to take.
struct Knob {
  std::function<void(Model&, double)> move;
  double step = 0;
};

/// The first, unless another's misfit is lower by over `margin` of the best before it.
Rated preferred(const std::vector<Rated>& candidates, double margin);

/// `model` with one member set to each of `values`.
template <class T>
std::vector<Model> varied(const Model& model, T Model::* member, const std::vector<T>& values) {
  std::vector<Model> models(values.size(), model);
  for (std::size_t i = 0; i < values.size(); ++i) models[i].*member = values[i];
  return models;
}

/// Rates models by short solves of some frames of one tile. They run on the CPU in single precision
/// whatever the settings, so that every back end and every part starts from the same model.
class Trials {
 public:
  static constexpr int full_passes = 12;
  /// Of the view it uses the middle, up to `most_side` pixels. `on_trial` may throw to cancel.
  Trials(const View& view, std::vector<int> shots, int most_side, std::function<void()> on_trial);
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  /// In a few passes, with the pupil held as the model has it.
  std::vector<Rated> rate(const std::vector<Model>& models, int passes,
                          Weighing weighing = Weighing::by_energy) const;
  /// The first model and the few that do best in a single pass, which is enough to tell a model
  /// that fits from the many that do not.
  std::vector<Model> shortlist(const std::vector<Model>& models) const;
  /// With the pupil learning, as in the real solve.
  std::vector<Rated> rate_fully(const std::vector<Model>& models, Weighing weighing,
                                int passes = full_passes) const;
  /// The misfit that such a solve leaves in some of the frames, up to a factor.
  Rated rate_by(const Model& model, const std::vector<int>& judged) const;

  /// Moves the knobs to where the misfit is least, in steps that it halves `halvings` times.
  Rated descend(const Model& start, std::vector<Knob> knobs, int halvings,
                Weighing weighing = Weighing::by_energy) const;
  /// The same by full solves, for frames that a few passes cannot make sense of.
  Rated descend_fully(const Model& start, std::vector<Knob> knobs, int halvings) const;
  /// Solves for the pupil and starts again from its smooth part, for as long as that gains.
  Model learn_aberration(Model model) const;

 private:
  struct Attempt {
    Shape shape;
    std::vector<int> order;
    Field first_pupil;
    Solution solution;

    double last_misfit() const { return misfit(solution.pass_residuals.back(), solution.energy); }
  };

  View middle_of(const View& view, int most_side);
  Attempt attempt(Model model, int passes) const;
  double even_misfit(const Attempt& made) const;
  double weighed(const Attempt& made, Weighing weighing) const;

  std::vector<int> shots_;
  std::vector<std::uint16_t> cropped_;  ///< Empty if the whole view is used.
  View view_;
  Experiment used_;
  std::function<void()> on_trial_;
};

}  // namespace camtrig::fpm
