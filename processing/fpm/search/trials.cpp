#include "processing/fpm/search/trials.hpp"

#include <algorithm>

#include "processing/fpm/solver/engine.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

constexpr int descent_passes = 3;
constexpr int learning_passes = 8;

using Rate = std::function<std::vector<Rated>(const std::vector<Model>&)>;

constexpr std::array<double, 2> ways{-1, 1};

/// A step each way along each knob.
std::vector<Model> steps_from(const Model& model, const std::vector<Knob>& knobs) {
  std::vector<Model> around;
  for (const Knob& knob : knobs)
    for (const double way : ways) knob.move(around.emplace_back(model), way * knob.step);
  return around;
}

/// The knobs hardly depend on each other, so if several `steps` gain they are worth taking at once.
std::optional<Model> gains_together(const Rated& from, const std::vector<Knob>& knobs,
                                    const std::vector<Rated>& steps) {
  Model together = from.model;
  int gains = 0;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    const std::size_t way = steps[2 * i].misfit < steps[2 * i + 1].misfit ? 0 : 1;
    if (steps[2 * i + way].misfit >= from.misfit) continue;
    knobs[i].move(together, ways[way] * knobs[i].step);
    ++gains;
  }
  return gains > 1 ? std::optional(together) : std::nullopt;
}

Rated descend_by(const Rate& rate, const Model& start, std::vector<Knob> knobs, int halvings) {
  if (knobs.empty()) return rate({start})[0];
  Rated best{start};
  for (int round = 0, halved = 0; halved <= halvings && round < 4 * (halvings + 1); ++round) {
    std::vector<Model> around = steps_from(best.model, knobs);
    if (round == 0) around.push_back(start);
    std::vector<Rated> rated = rate(around);
    if (round == 0) best = rated.back();
    if (const auto together = gains_together(best, knobs, rated))
      rated.push_back(rate({*together})[0]);
    const Rated next = preferred(rated, 0);
    if (next.misfit >= 0.995 * best.misfit) {
      for (Knob& knob : knobs) knob.step /= 2;
      ++halved;
    }
    if (next.misfit < best.misfit) best = next;
  }
  return best;
}

}  // namespace

Rated preferred(const std::vector<Rated>& candidates, double margin) {
  const Rated* best = &candidates.front();
  for (const Rated& candidate : candidates)
    if (candidate.misfit < (1 - margin) * best->misfit) best = &candidate;
  return *best;
}

Trials::Trials(const View& view, std::vector<int> shots, int most_side,
               std::function<void()> on_trial)
    : shots_(std::move(shots)),
      view_(middle_of(view, most_side)),
      used_(view.experiment()),
      on_trial_(std::move(on_trial)) {
  std::ranges::sort(shots_);
  used_.shots.clear();
  for (const int shot : shots_) used_.shots.push_back(view.experiment().shots[shot]);
}

View Trials::middle_of(const View& view, int most_side) {
  const Region& whole = view.region();
  const Size size{std::min(whole.width, most_side), std::min(whole.height, most_side)};
  if (size.area() == whole.area()) return view;
  const int left = (whole.width - size.width) / 2;
  const int top = (whole.height - size.height) / 2;
  for (int place = 0; place < view.experiment().places; ++place) {
    for (int y = top; y < top + size.height; ++y) {
      const auto row =
          view.frames().subspan(place * whole.area() + y * whole.width + left, size.width);
      cropped_.insert(cropped_.end(), row.begin(), row.end());
    }
  }
  return {view.experiment(), {whole.x + left, whole.y + top, size.width, size.height}, cropped_};
}

Trials::Attempt Trials::attempt(Model model, int passes) const {
  on_trial_();
  if (!cropped_.empty()) model.rounds_angles = false;  // Its samples are not the tile's.
  Attempt made{shape_for(used_, model, {&view_.region(), 1}), view_.all_shots(model)};
  made.shape.passes = passes;
  std::erase_if(made.order, [&](int shot) { return !std::ranges::binary_search(shots_, shot); });
  made.first_pupil = first_pupil(used_.optics, model, made.shape);
  made.solution =
      solve_on_cpu(made.shape, view_.problem(model, made.shape, made.order, made.first_pupil));
  return made;
}

double Trials::even_misfit(const Attempt& made) const {
  double brightness = 0;
  for (const int shot : made.order) brightness += view_.glances()[shot].brightness;
  double sum = 0;
  for (std::size_t i = 0; i < made.order.size(); ++i) {
    const double energy =
        made.solution.energy * view_.glances()[made.order[i]].brightness / brightness;
    const double residual = made.solution.light_residuals[i];
    sum += residual < energy ? residual / energy : 1;
  }
  return std::sqrt(sum / made.order.size());
}

double Trials::weighed(const Attempt& made, Weighing weighing) const {
  if (weighing == Weighing::by_energy) return made.last_misfit();
  const double even = even_misfit(made);
  return weighing == Weighing::evenly ? even : std::sqrt(even * made.last_misfit());
}

std::vector<Rated> Trials::rate(const std::vector<Model>& models, int passes,
                                Weighing weighing) const {
  return parallel_map(models, [&](const Model& model) {
    Model held = model;
    held.pupil_step = PupilStep::none;
    return Rated{model, weighed(attempt(held, passes), weighing)};
  });
}

std::vector<Model> Trials::shortlist(const std::vector<Model>& models) const {
  constexpr int places = 3;
  if (models.size() <= 2 * places) return models;
  const std::vector<Rated> rated = rate(models, 1);
  std::vector<Model> kept{models[0]};
  for (const Rated& each : std::span(rated).subspan(1))
    if (std::ranges::count_if(
            rated, [&](const Rated& other) { return other.misfit < each.misfit; }) < places)
      kept.push_back(each.model);
  return kept;
}

std::vector<Rated> Trials::rate_fully(const std::vector<Model>& models, Weighing weighing,
                                      int passes) const {
  return parallel_map(models, [&](const Model& model) {
    return Rated{model, weighed(attempt(model, passes), weighing)};
  });
}

Rated Trials::rate_by(const Model& model, const std::vector<int>& judged) const {
  const Attempt made = attempt(model, full_passes);
  double residual = 0;
  for (std::size_t i = 0; i < made.order.size(); ++i)
    if (std::ranges::count(judged, made.order[i]) > 0) residual += made.solution.light_residuals[i];
  return {model, std::sqrt(residual)};
}

Rated Trials::descend(const Model& start, std::vector<Knob> knobs, int halvings,
                      Weighing weighing) const {
  return descend_by([&](const auto& models) { return rate(models, descent_passes, weighing); },
                    start, std::move(knobs), halvings);
}

Rated Trials::descend_fully(const Model& start, std::vector<Knob> knobs, int halvings) const {
  return descend_by([this](const auto& models) { return rate_fully(models, Weighing::both_ways); },
                    start, std::move(knobs), halvings);
}

Model Trials::learn_aberration(Model model) const {
  if (model.pupil_step == PupilStep::none) return model;
  Model best = model;
  double least = INFINITY;
  for (int round = 0; round < 8; ++round) {
    Model eager = model;
    eager.pupil_step = PupilStep::eager;
    const Attempt made = attempt(eager, learning_passes);
    if (!(made.last_misfit() < least)) break;
    model.aberration.learn(made.shape, made.first_pupil, made.solution.pupil);
    best = model;
    if (made.last_misfit() > 0.95 * least) break;
    least = made.last_misfit();
  }
  return best;
}

}  // namespace camtrig::fpm
