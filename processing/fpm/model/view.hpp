#pragma once

#include <span>
#include <vector>

#include "processing/fpm/model/model.hpp"

namespace camtrig::fpm {

/// What a frame shows of itself in one tile.
struct Glance {
  double brightness = 0;  ///< Its mean intensity, as a share of the bright field's.
  double stray = 0;       ///< Grey levels that lie evenly on a dark-field frame.
  bool is_half_lit = false;
};

/// One region's frames. It owns neither them nor the experiment.
class View {
 public:
  View(const Experiment& experiment, const Region& region, std::span<const std::uint16_t> frames);

  const Experiment& experiment() const { return *experiment_; }
  const Region& region() const { return region_; }
  std::span<const std::uint16_t> frames() const { return frames_; }
  std::span<const std::uint16_t> frame(int shot) const {
    return frames_.subspan(experiment_->shots[shot].place * region_.area(), region_.area());
  }
  /// One for each shot.
  const std::vector<Glance>& glances() const { return glances_; }

  /// The misfit of a result that has no detail at all.
  double contrast() const;

  Point sines(const Model& model, int shot) const;
  /// Whether an LED shines so near the pupil's rim that its frame turns bright or dark with a small
  /// change of the model.
  bool is_near_rim(const Model& model, int shot) const;
  /// From the axis outward.
  std::vector<int> all_shots(const Model& model) const;
  /// The same, without half-lit frames if the model drops them.
  std::vector<int> usable_shots(const Model& model) const;

  Problem problem(const Model& model, const Shape& shape, std::span<const int> shots,
                  Field pupil) const;

 private:
  Region measured() const;
  Light light(const Model& model, int shot) const;
  /// Whether a frame by the rim is not as bright or as dark as the model has it.
  bool contradicts(const Model& model, int shot) const;

  const Experiment* experiment_;
  Region region_;
  std::span<const std::uint16_t> frames_;
  double bright_field_ = 0;  ///< Its mean intensity.
  std::vector<Glance> glances_;
};

}  // namespace camtrig::fpm
