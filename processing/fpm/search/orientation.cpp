#include "processing/fpm/search/probe.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

constexpr int passes = 3;

/// 0, then outward both ways.
std::vector<double> steps_around_zero(double step, int count) {
  std::vector<double> values{0};
  for (int i = 1; i <= count; ++i) values.insert(values.end(), {i * step, -i * step});
  return values;
}

/// A half turn with the defocus reversed fits any data equally well. So none is tried unless the
/// defocus is fixed, and that of the user's own layout never.
std::vector<Orientation> orientations(const Settings& settings) {
  using enum Orientation;
  if (settings.led_orientation) return {*settings.led_orientation};
  if (settings.defocus_um.value_or(0) == 0) return {as_given, mirror_x, turn_90, transpose};
  return {as_given, mirror_x, turn_90, transpose, mirror_y, turn_270, antitranspose};
}

/// Moves the board to where the bright frames say it is.
Model centred(const Probe& probe, Model model) {
  if (probe.settings.led_offset_mm) return model;
  const bool is_central = probe.position_mm().length() < 0.05 * probe.bright.radius_mm;
  model.offset_mm =
      probe.bright.fits_the_origin && is_central
          ? Point{}
          : probe.position_mm() * divergence(model.wavefront) - model.turned(probe.bright.axis_mm);
  return model;
}

/// Each orientation gets its best focus. Astigmatism must be searched too, because it makes a
/// layout look like its mirror image out of focus.
Rated best_layout(const Probe& probe, const Trials& trials, const std::vector<Model>& starts,
                  int focal_depths) {
  const Settings& settings = probe.settings;
  const std::vector<double> depths =
      settings.defocus_um
          ? std::vector{*settings.defocus_um}
          : steps_around_zero(probe.optics().focal_depth_um() / 2, 2 * focal_depths);
  const std::vector<Rated> rated =
      parallel_map(orientations(settings), [&](Orientation orientation) {
        std::vector<Model> models;
        for (Model start : starts) {
          start.orientation = orientation;
          for (const Model& model : varied(centred(probe, start), &Model::defocus_um, depths))
            models.push_back(model);
        }
        return trials.descend(preferred(trials.rate(trials.shortlist(models), passes), 0.002).model,
                              probe.focus_knobs(2) + probe.astigmatism_knobs(), 0);
      });
  return preferred({rated[0], preferred(rated, 0.005)}, margin / 2);
}

Rated best_rotation(const Probe& probe, const Trials& trials, const Model& layout) {
  const auto fixed = probe.settings.led_rotation_deg;
  std::vector<Model> turns =
      varied(layout, &Model::rotation_deg, fixed ? std::vector{*fixed} : steps_around_zero(5, 9));
  for (Model& turn : turns) turn = centred(probe, turn);
  return preferred(trials.rate(turns, passes, Weighing::evenly), 0.005);
}

/// The given model with one knob at a time moved by each of `amounts`.
std::vector<Model> departures(const Probe& probe, const std::vector<Knob>& knobs,
                              const std::vector<double>& amounts) {
  std::vector<Model> models;
  for (const Knob& knob : knobs)
    for (const double amount : amounts) knob.move(models.emplace_back(probe.given()), amount);
  return models;
}

}  // namespace

Model orient_and_focus(const Probe& probe) {
  std::vector<int> shots = probe.clear_of_rim(probe.view, centred(probe, probe.given()));
  shots.resize((shots.size() + 1) / 2);
  const Trials trials = probe.quick(probe.view, shots);
  const Rated usual = best_layout(probe, trials, {probe.given()}, 6);
  if (usual.misfit < 0.5 * probe.contrast) return best_rotation(probe, trials, usual.model).model;

  // Strong astigmatism or a large rotation may have hidden the focus.
  std::vector others{departures(probe, probe.astigmatism_knobs(), {-2.5, 2.5}),
                     departures(probe, probe.rotation_knobs(1), {-36, -18, 18, 36})};
  std::erase_if(others, [](const std::vector<Model>& starts) { return starts.empty(); });
  std::vector<Rated> found(1 + others.size());
  parallel_for(static_cast<int>(found.size()), [&](int i) {
    const Rated layout = i == 0 ? usual : best_layout(probe, trials, others[i - 1], 3);
    found[i] = best_rotation(probe, trials, layout.model);
  });
  return preferred(found, margin).model;
}

}  // namespace camtrig::fpm
