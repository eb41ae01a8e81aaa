#include "processing/fpm/search/search.hpp"

#include <algorithm>
#include <atomic>

#include "processing/fpm/search/probe.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

bool is_placed_as_given(const Probe& probe, const Model& model) {
  const Model given = probe.given();
  return model.offset_mm == given.offset_mm && model.rotation_deg == given.rotation_deg;
}

/// A lone tile may be a simulation's, whose windows lie on whole samples. Adds both readings.
void add_readings(const Probe& probe, Model model, std::vector<Model>& models) {
  for (const bool rounds : {true, false}) {
    model.rounds_angles = rounds;
    if (!rounds || !probe.is_tiled) models.push_back(model);
  }
}

/// Models with their aberrations, from the board as given to the board where it fits best.
std::vector<Rated> placings(const Probe& probe, const Model& rough) {
  const Trials quick = probe.quick(probe.view, probe.clear_of_rim(probe.view, rough));
  const Trials whole = probe.whole(probe.clear_of_rim(probe.view, rough));
  Model plain = rough;
  plain.offset_mm = probe.given().offset_mm;
  plain.rotation_deg = probe.given().rotation_deg;
  plain.rounds_angles = !probe.is_tiled;
  Model moved = rough;
  const bool may_move = !probe.board_knobs(1).empty();
  parallel_for(may_move ? 2 : 1, [&](int task) {
    if (task == 0) {
      plain = whole.learn_aberration(quick.descend(plain, probe.focus_knobs(1), 1).model);
    } else {
      moved = quick.descend(moved, probe.rotation_knobs(1), 1, Weighing::evenly).model;
      moved = quick.descend(moved, probe.focus_knobs(1) + probe.offset_knobs(1), 1).model;
      moved = quick
                  .descend(quick.learn_aberration(moved), probe.rotation_knobs(0.5), 2,
                           Weighing::evenly)
                  .model;
      moved = quick.descend(moved, probe.offset_knobs(0.5), 2).model;
      moved = quick.learn_aberration(moved);
    }
  });
  std::vector<Model> models;
  add_readings(probe, plain, models);
  if (!may_move) return whole.rate_fully(models, Weighing::both_ways);

  Model turned = moved;
  turned.offset_mm = plain.offset_mm;
  turned.rounds_angles = plain.rounds_angles;
  if (std::abs(moved.rotation_deg - plain.rotation_deg) > 1.5)
    add_readings(probe,
                 whole.learn_aberration(
                     quick.descend(turned, probe.rotation_knobs(0.25), 1, Weighing::evenly).model),
                 models);
  Model shifted = moved;
  shifted.rotation_deg = plain.rotation_deg;
  add_readings(probe, shifted, models);
  add_readings(probe, moved, models);
  std::vector<Rated> rated = whole.rate_fully(models, Weighing::both_ways);
  if (probe.is_tiled || is_placed_as_given(probe, preferred(rated, margin).model)) return rated;

  // Whole samples fit only once every one of them is met, which takes finer steps.
  const auto polished = parallel_map(std::vector{shifted, moved}, [&](Model model) {
    model.rounds_angles = true;
    return whole.learn_aberration(whole.descend(model, probe.board_knobs(0.25), 4).model);
  });
  std::ranges::copy(whole.rate_fully(polished, Weighing::both_ways), std::back_inserter(rated));
  return rated;
}

/// Within a lone tile the sample's phase may explain a half-lit frame, which then tells much. The
/// other frames show whether it does.
Dropped frames_to_drop(const Probe& probe, const Model& model) {
  using enum Dropped;
  std::vector<Dropped> choices{none, half_lit, near_rim};
  if (probe.settings.drop_half_lit) choices.erase(choices.begin());
  const std::vector<int> all = probe.innermost(probe.view.all_shots(model));
  const auto kept = [&](const Model& dropping) {
    std::vector<int> shots = probe.view.usable_shots(dropping);
    std::erase_if(shots, [&](int shot) { return std::ranges::count(all, shot) == 0; });
    return shots;
  };
  const std::vector<Model> models = varied(model, &Model::dropped, choices);
  const std::vector<int> judged = kept(models.back());
  const auto rated = parallel_map(models, [&](const Model& dropping) {
    return probe.whole(kept(dropping)).rate_by(dropping, judged);
  });
  return preferred(rated, 0.3).model.dropped;
}

/// If the frames by the rim are to count they must have their say, and on real data only the whole
/// solve tells what they will do.
Model best_with_all_frames(const Probe& probe, const std::vector<Model>& models) {
  const std::vector<int> shots = probe.view.all_shots(models[0]);
  const auto solved = [&](const std::vector<Model>& some) {
    return probe.whole(shots).rate_fully(some, Weighing::by_energy, Settings{}.passes);
  };
  const Rated best = preferred(solved(models), margin);
  if (is_placed_as_given(probe, best.model)) return best.model;
  const Rated polished =
      probe.whole(probe.innermost(shots)).descend_fully(best.model, probe.board_knobs(0.2), 1);
  // The misfit jumps wherever an LED crosses the rim, so no descent can be trusted with the end.
  std::vector<Model> nearby{best.model, polished.model};
  for (const Knob& knob : probe.rotation_knobs(1))
    for (const double degrees : {-0.5, 0.5, -1.0, 1.0, -1.5, 1.5})
      knob.move(nearby.emplace_back(best.model), degrees);
  return preferred(solved(nearby), 0.01).model;
}

Model place_board(const Probe& probe, const Model& rough) {
  const std::vector<Rated> rated = placings(probe, rough);
  Model best = preferred(rated, margin).model;
  if (probe.is_tiled) return best;
  if (best.dropped != Dropped::none) best.dropped = frames_to_drop(probe, best);
  if (best.dropped != Dropped::none) return best;
  std::vector<Model> models(rated.size());
  std::ranges::transform(rated, models.begin(), &Rated::model);
  if (is_placed_as_given(probe, best))
    std::erase_if(models, [&](const Model& model) { return !is_placed_as_given(probe, model); });
  // The usual misfit, which decides next, is nearly blind to rotation.
  const double given_deg = probe.given().rotation_deg;
  if (std::abs(best.rotation_deg - given_deg) > 2.5)
    std::erase_if(models, [&](const Model& model) { return model.rotation_deg == given_deg; });
  best = best_with_all_frames(probe, models);
  best.dropped = Dropped::none;
  return best;
}

/// From how the angles at the field's other ends differ from those at the probe.
Model find_wavefront(const Probe& probe, const std::vector<View>& views, const Model& model) {
  using enum Wavefront;
  std::vector<Model> models = varied(model, &Model::wavefront, {spherical, plane, converging});
  if (model.offset_mm != probe.given().offset_mm)
    for (Model& other : models)
      other.offset_mm = other.offset_mm + probe.position_mm() * (divergence(other.wavefront) - 1);
  auto ratings = parallel_map(views, [&](const View& view) {
    return probe.quick(view, probe.clear_of_rim(view, model)).rate(models, 6);
  });
  std::vector<Rated>& sums = ratings[0];
  for (std::size_t i = 1; i < ratings.size(); ++i)
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k].misfit += ratings[i][k].misfit;
  // In a small field the angles hardly differ, but a plane wave lights no frame by half.
  const bool seems_curved = std::ranges::any_of(probe.view.glances(), &Glance::is_half_lit);
  return preferred({preferred({sums[0], sums[1]}, seems_curved ? 0.005 : 0.001), sums[2]}, 0.01)
      .model;
}

/// Whether to take off stray light, and how fast the pupil may learn.
Model choose_treatment(const Probe& probe, const Model& model) {
  std::vector<Model> models(3, model);
  models[1].removes_stray_light = probe.settings.remove_stray_light.value_or(false);
  if (probe.settings.recover_pupil) models[2].pupil_step = PupilStep::eager;
  const auto rated = probe.whole(probe.innermost(probe.view.usable_shots(model)))
                         .rate_fully(models, Weighing::by_energy);
  Model chosen = preferred({rated[0], rated[2]}, 0.2).model;
  chosen.removes_stray_light = preferred({rated[1], rated[0]}, 0.005).model.removes_stray_light;
  return chosen;
}

void check_bright_field(const Probe& probe, Remarks& remarks) {
  if (probe.bright.bright_frames == 0)
    throw Error("the frames hold no light above dark = {}", probe.settings.dark);
  if (!probe.bright.fits)
    remarks.warnings.push_back(fmt::format(
        "The {} bright frames do not match the {} LEDs that shine into the objective. Check the "
        "LEDs' order and exposures, na, and the units of their positions and height.",
        probe.bright.bright_frames, probe.bright.expected_frames));
}

}  // namespace

Found search(const std::vector<View>& views, const Settings& settings, Remarks& remarks,
             const OnProgress& progress) {
  const auto contrasts = parallel_map(views, [](const View& view) { return view.contrast(); });
  // The middle has the plainest optics, but may be empty.
  const auto richest = std::ranges::max_element(contrasts);
  const std::size_t chosen = contrasts[0] >= *richest / 2 ? 0 : richest - contrasts.begin();
  constexpr double usual_trials = 500;
  std::atomic<int> trials = 0;
  const Probe probe{views[chosen],
                    settings,
                    views.size() > 1,
                    contrasts[chosen],
                    find_bright_field(views[chosen]),
                    [&] { progress(std::min(++trials / usual_trials, 1.0)); }};
  check_bright_field(probe, remarks);

  Model model = place_board(probe, orient_and_focus(probe));
  model.has_bowl = probe.is_tiled || settings.wavefront;
  if (probe.is_tiled && !settings.wavefront) model = find_wavefront(probe, views, model);
  // A bowl does not wrap around, and frames by the rim would show that.
  if (probe.is_tiled && model.dropped != Dropped::none && model.wavefront != Wavefront::plane)
    model.dropped = Dropped::near_rim;

  return {choose_treatment(probe, model), probe.contrast};
}

}  // namespace camtrig::fpm
