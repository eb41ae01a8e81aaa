#include "processing/fpm/search/search.hpp"

#include <algorithm>
#include <atomic>

#include "processing/fpm/parallel.hpp"
#include "processing/fpm/search/bright_field.hpp"
#include "processing/fpm/search/trials.hpp"

namespace camtrig::fpm {
namespace {

/// A model that differs from what the user gave must lower the misfit by this share.
constexpr double margin = 0.04;
/// The side of the tile that hundreds of quick trials look at.
constexpr int quick_side = 128;
constexpr int whole_tile = INT32_MAX;

/// `model` with one member set to each of `values`.
template <class T>
std::vector<Model> varied(const Model& model, T Model::* member, const std::vector<T>& values) {
  std::vector<Model> models(values.size(), model);
  for (std::size_t i = 0; i < values.size(); ++i) models[i].*member = values[i];
  return models;
}

/// 0, then outward both ways.
std::vector<double> steps_around_zero(double step, int count) {
  std::vector<double> values{0};
  for (int i = 1; i <= count; ++i) values.insert(values.end(), {i * step, -i * step});
  return values;
}

std::vector<Rated> rate_fully(const Trials& trials, const std::vector<Model>& models) {
  std::vector<Rated> rated(models.size());
  parallel_for(static_cast<int>(models.size()),
               [&](int i) { rated[i] = trials.rate_fully(models[i]); });
  return rated;
}

class Search {
 public:
  Search(const std::vector<View>& views, const View& view, const Settings& settings,
         std::function<void()> on_trial)
      : views_(views),
        view_(view),
        settings_(settings),
        optics_(view.experiment().optics),
        bright_(find_bright_field(view)),
        on_trial_(std::move(on_trial)) {}

  const BrightField& bright_field() const { return bright_; }

  Model run() const {
    Model model = place_board(orient_and_focus());
    if (is_tiled() && !settings_.wavefront) model = find_wavefront(model);
    if (!is_tiled() && !settings_.drop_half_lit) model.drops_half_lit = half_lit_frames_harm(model);
    model.has_bowl = is_tiled() || settings_.wavefront;
    return choose_treatment(model);
  }

 private:
  bool is_tiled() const { return views_.size() > 1; }
  Point position(const View& view) const { return view.experiment().mm_from_middle(view.region()); }

  Model given() const {
    const auto offset = settings_.led_offset_mm.value_or(std::vector<double>(2));
    return {.orientation = settings_.led_orientation.value_or(Orientation::as_given),
            .rotation_deg = settings_.led_rotation_deg.value_or(0),
            .offset_mm = {offset[0], offset[1]},
            .wavefront = settings_.wavefront.value_or(Wavefront::spherical),
            .defocus_um = settings_.defocus_um.value_or(0),
            .removes_stray_light = settings_.remove_stray_light.value_or(true),
            .drops_half_lit = settings_.drop_half_lit.value_or(true),
            .pupil_step = settings_.recover_pupil ? PupilStep::gauss_newton : PupilStep::none};
  }

  /// Moves the board to where the bright frames say it is.
  Model centred(Model model) const {
    if (settings_.led_offset_mm) return model;
    const bool is_central = position(view_).length() < 0.05 * bright_.radius_mm;
    model.offset_mm =
        bright_.fits_the_origin && is_central
            ? Point{}
            : position(view_) * divergence(model.wavefront) - model.turned(bright_.axis_mm);
    return model;
  }

  /// The bright field and the rings next to it, where most of the signal is.
  std::vector<int> innermost(std::vector<int> shots) const {
    shots.resize(std::min<int>(std::ssize(shots), std::clamp(2 * bright_.bright_frames, 81, 300)));
    return shots;
  }

  /// Leaves out only the frames that are seen to be half lit, so that every model faces the same.
  std::vector<int> evenly_lit(const View& view, const Model& model) const {
    std::vector<int> shots = view.all_shots(model);
    const auto is_dropped = [&](int shot) {
      return model.drops_half_lit && view.glances()[shot].is_half_lit;
    };
    shots.erase(std::remove_if(shots.begin() + 1, shots.end(), is_dropped), shots.end());
    return innermost(shots);
  }

  /// A half turn with the defocus reversed fits any data equally well, so none is tried unless the
  /// defocus is fixed, and that of the user's own layout never.
  std::vector<Orientation> orientations() const {
    using enum Orientation;
    if (settings_.led_orientation) return {*settings_.led_orientation};
    if (settings_.defocus_um.value_or(0) == 0) return {as_given, mirror_x, turn_90, transpose};
    return {as_given, mirror_x, turn_90, transpose, mirror_y, turn_270, antitranspose};
  }

  Model orient_and_focus() const {
    std::vector<int> shots = evenly_lit(view_, centred(given()));
    shots.resize((shots.size() + 1) / 2);
    const Trials trials(view_, shots, quick_side, on_trial_);
    const std::vector<double> depths = settings_.defocus_um
                                           ? std::vector{*settings_.defocus_um}
                                           : steps_around_zero(optics_.focal_depth_um() / 2, 12);
    std::vector<Rated> layouts;
    for (const Model& layout : varied(given(), &Model::orientation, orientations()))
      layouts.push_back(
          preferred(trials.rate(varied(centred(layout), &Model::defocus_um, depths), 3), 0.002));
    const Rated best = preferred(layouts, 0.005);
    Model model = preferred({layouts[0], best}, margin / 2).model;
    if (settings_.led_rotation_deg) return model;

    std::vector<Model> turns = varied(model, &Model::rotation_deg, steps_around_zero(5, 9));
    for (Model& turn : turns) turn = centred(turn);
    return preferred(trials.rate(turns, 3), 0.005).model;
  }

  std::vector<Knob> board_knobs(double scale) const {
    std::vector<Knob> knobs;
    if (!settings_.led_offset_mm) {
      const double step = scale * bright_.radius_mm / 12;
      knobs.push_back({[](Model& model, double by) { model.offset_mm.x += by; }, step});
      knobs.push_back({[](Model& model, double by) { model.offset_mm.y += by; }, step});
    }
    if (!settings_.led_rotation_deg)
      knobs.push_back({[](Model& model, double by) { model.rotation_deg += by; }, 2 * scale});
    return knobs;
  }

  std::vector<Knob> with_focus(std::vector<Knob> knobs) const {
    if (!settings_.defocus_um)
      knobs.push_back(
          {[](Model& model, double by) { model.defocus_um += by; }, optics_.focal_depth_um() / 6});
    return knobs;
  }

  /// Finds the aberration with the board as given and as it fits best, and keeps the better.
  Model place_board(const Model& rough) const {
    const std::vector<int> shots = evenly_lit(view_, rough);
    const Trials quick(view_, shots, quick_side, on_trial_);
    const Trials whole(view_, shots, whole_tile, on_trial_);
    Model plain = rough;
    plain.offset_mm = given().offset_mm;
    plain.rotation_deg = given().rotation_deg;
    Model moved = rough;
    parallel_for(2, [&](int task) {
      if (task == 0) {
        plain.rounds_angles = !is_tiled();
        plain = whole.learn_aberration(quick.descend(plain, with_focus({}), 2));
      } else if (!board_knobs(1).empty()) {
        moved = quick.learn_aberration(quick.descend(moved, with_focus(board_knobs(1)), 1));
        moved = quick.learn_aberration(quick.descend(moved, board_knobs(0.5), 3));
      }
    });

    // From the fewest changes to the most.
    Model shifted = moved;
    shifted.rotation_deg = plain.rotation_deg;
    std::vector<Model> models;
    for (const Model& model : {plain, shifted, moved})
      for (const Model& either : varied(model, &Model::rounds_angles, {true, false}))
        if (!either.rounds_angles || !is_tiled()) models.push_back(either);
    return preferred(rate_fully(whole, models), margin).model;
  }

  /// From how the angles at the field's other ends differ from those found.
  Model find_wavefront(const Model& model) const {
    using enum Wavefront;
    std::vector<Model> models = varied(model, &Model::wavefront, {spherical, plane, converging});
    if (model.offset_mm != given().offset_mm)
      for (Model& other : models)
        other.offset_mm = other.offset_mm + position(view_) * (divergence(other.wavefront) - 1);
    std::vector<std::vector<Rated>> ratings(views_.size());
    parallel_for(static_cast<int>(views_.size()), [&](int i) {
      ratings[i] =
          Trials(views_[i], evenly_lit(views_[i], model), quick_side, on_trial_).rate(models, 5);
    });
    for (std::size_t i = 1; i < ratings.size(); ++i)
      for (std::size_t k = 0; k < models.size(); ++k) ratings[0][k].misfit += ratings[i][k].misfit;
    return preferred(ratings[0], 0.001).model;
  }

  /// Within one tile the sample's phase can explain a half-lit frame, which then tells much. It
  /// shows in the other frames whether that worked.
  bool half_lit_frames_harm(const Model& model) const {
    const std::vector<int> all = innermost(view_.all_shots(model));
    std::vector<int> rest = view_.usable_shots(model);
    std::erase_if(rest, [&](int shot) { return std::ranges::count(all, shot) == 0; });
    if (rest.size() == all.size()) return false;
    std::array<double, 2> residuals{};
    parallel_for(2, [&](int i) {
      residuals[i] =
          Trials(view_, i == 0 ? all : rest, whole_tile, on_trial_).residual_in(model, rest);
    });
    return residuals[0] > 2 * residuals[1];
  }

  Model choose_treatment(const Model& model) const {
    const Trials trials(view_, innermost(view_.usable_shots(model)), whole_tile, on_trial_);
    std::vector<Model> models(3, model);
    models[1].removes_stray_light = settings_.remove_stray_light.value_or(false);
    if (settings_.recover_pupil) models[2].pupil_step = PupilStep::eager;
    const std::vector<Rated> rated = rate_fully(trials, models);
    Model chosen = preferred({rated[0], rated[2]}, 0.2).model;
    chosen.removes_stray_light = preferred({rated[1], rated[0]}, 0.005).model.removes_stray_light;
    return chosen;
  }

  const std::vector<View>& views_;
  const View& view_;
  const Settings& settings_;
  const Optics& optics_;
  BrightField bright_;
  std::function<void()> on_trial_;
};

}  // namespace

Found search(const std::vector<View>& views, const Settings& settings, Remarks& remarks,
             const OnProgress& progress) {
  std::vector<double> contrasts(views.size());
  parallel_for(static_cast<int>(views.size()), [&](int i) { contrasts[i] = views[i].contrast(); });
  // The middle has the plainest optics, but may be empty.
  const auto richest = std::ranges::max_element(contrasts);
  const std::size_t chosen = contrasts[0] >= *richest / 2 ? 0 : richest - contrasts.begin();

  constexpr double usual_trials = 300;
  std::atomic<int> trials = 0;
  const Search search(views, views[chosen], settings,
                      [&] { progress(std::min(++trials / usual_trials, 1.0)); });
  const BrightField& bright = search.bright_field();
  if (bright.bright_frames == 0)
    throw Error("the frames hold no light above dark = {}", settings.dark);
  if (!bright.fits)
    remarks.warnings.push_back(fmt::format(
        "The {} bright frames are not those of the {} LEDs that shine into the objective. Check "
        "the LEDs' order and exposures, na, and the units of their positions and height.",
        bright.bright_frames, bright.expected_frames));
  return {search.run(), contrasts[chosen]};
}

}  // namespace camtrig::fpm
