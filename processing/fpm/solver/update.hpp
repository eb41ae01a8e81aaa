#pragma once

#include <bit>

#include "processing/fpm/solver/problem.hpp"

// The Gauss-Newton update, written once for a team: one CPU thread (Solo) or one GPU block (Block).
// A team's `each`, `sum` and `max` visit every (x, y) of a size, and end with all lanes in step.
// The back ends add only the Fourier transforms:
//
//   begin, then for each pass: begin_pass, then for each light:
//     spread, inverse transform, impose on each pixel, forward transform, note_residual, correct
//
// Only the modulus of a transformed window matters, so the window lies in the top left corner of
// the wave and no index wraps around.

namespace camtrig::fpm {

/// Guards divisions, far below any intensity.
template <class Real>
constexpr Real tiny = static_cast<Real>(1e-30);

CAMTRIG_HOST_DEVICE double inverse_root(double value) { return 1 / std::sqrt(value); }

/// To 5 parts in a million. A root and a division would take much of a CPU's time, so it improves
/// twice on a guess that halves the exponent.
CAMTRIG_HOST_DEVICE float inverse_root(float value) {
#ifdef __CUDA_ARCH__
  return rsqrtf(value);
#else
  auto guess = std::bit_cast<float>(0x5f375a86 - (std::bit_cast<std::int32_t>(value) >> 1));
  for (int step = 0; step < 2; ++step) guess *= 1.5F - 0.5F * value * guess * guess;
  return guess;
#endif
}

/// The root of `value`, divided by `divisor`.
template <class Real>
CAMTRIG_HOST_DEVICE Real root_over(Real value, Real divisor) {
  return value * inverse_root(value * divisor * divisor + tiny<Real>);
}

/// The grey levels that came from the sample.
template <class Real>
CAMTRIG_HOST_DEVICE Real signal_of(Real level, const Light& light) {
  const Real above = level - light.floor;
  return above > 0 ? above : 0;
}

constexpr bool holds(const Region& region, int x, int y) {
  // Without a branch, which would keep the loops from being vectorised.
  return ((x - region.x) | (region.right() - 1 - x) | (y - region.y) | (region.bottom() - 1 - y)) >=
         0;
}

/// Gives a pixel of the wave the modulus that was measured, if one was, times `scale`. Returns its
/// residual in grey levels, whose products stay in range whatever the exposures' unit.
template <class Real>
CAMTRIG_HOST_DEVICE Real impose(Real& re, Real& im, Real level, const Light& light,
                                bool is_measured, Real scale) {
  const Real signal = signal_of(level, light);
  const Real modelled = (re * re + im * im) * (Real{1} / light.gain) + static_cast<Real>(1e-20);
  const Real wanted = signal * inverse_root(signal * modelled + tiny<Real>);
  const Real ratio = is_measured ? wanted : 1;
  re *= ratio * scale;
  im *= ratio * scale;
  return (ratio - 1) * modelled * (ratio - 1);
}

/// What carries over from one light to the next. Each lane holds a copy.
template <class Real>
struct Progress {
  int pass;
  double residual;  ///< Of this pass so far.
  double last_residual;
  Real step;
  Real pupil_peak;   ///< The greatest |P|².
  Real window_peak;  ///< The greatest |W|², or that of frequency 0.
};

/// A view of one tile's memory.
template <class Real>
struct Tile {
  using Value = Complex<Real>;

  static constexpr int first_pupil_pass = 2;
  static constexpr int first_momentum_pass = 4;
  static constexpr Real momentum = static_cast<Real>(0.8);

  Shape shape;
  int light_count;
  Region measured;
  const Light* lights;
  const std::uint16_t* frames;
  const Complex<float>* first_object;
  const Complex<float>* first_pupil;
  Value* spectrum;
  Value* earlier;  ///< The spectrum a pass ago.
  Value* pupil;
  double* energy;
  double* pass_residuals;
  double* light_residuals;

  CAMTRIG_HOST_DEVICE const std::uint16_t* frame_of(const Light& light) const {
    return frames + light.frame * shape.tile.area();
  }

  CAMTRIG_HOST_DEVICE Value* window_of(const Light& light) const {
    return spectrum +
           (shape.spectrum.height / 2 + light.y - shape.pupil.height / 2) * shape.spectrum.width +
           (shape.spectrum.width / 2 + light.x - shape.pupil.width / 2);
  }

  /// 1 where a light's window lies in the pass band, else 0.
  CAMTRIG_HOST_DEVICE static Real support(const Shape& shape, const Light& light, int x, int y) {
    const int from_middle_x = x - shape.pupil.width / 2;
    const int from_middle_y = y - shape.pupil.height / 2;
    return shape.passes_frequency(from_middle_x - light.rest_x, from_middle_y - light.rest_y) ? 1
                                                                                              : 0;
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE Progress<Real> begin() const {
    const Tile t = *this;
    Team::each(t.shape.spectrum,
               [=](int x, int y) { t.spectrum[y * t.shape.spectrum.width + x] = {}; });
    Value* middle = window_of({});
    Team::each(t.shape.pupil, [=](int x, int y) {
      const int at = y * t.shape.pupil.width + x;
      middle[y * t.shape.spectrum.width + x] = t.first_object[at].template as<Real>();
      t.pupil[at] = t.first_pupil[at].template as<Real>();
    });
    double total = 0;
    for (int i = 0; i < t.light_count; ++i) {
      const Light light = t.lights[i];
      const std::uint16_t* frame =
          frame_of(light) + t.measured.y * t.shape.tile.width + t.measured.x;
      total +=
          double{light.gain} * Team::sum({t.measured.width, t.measured.height}, [=](int x, int y) {
            return signal_of<Real>(frame[y * t.shape.tile.width + x], light);
          });
    }
    if (Team::leads()) *energy = total;
    return {.pass = -1,
            .residual = 0,
            .last_residual = 0,
            .step = 1,
            .pupil_peak = 1,
            .window_peak = 0};
  }

  /// Halves the step after a pass that gained under 1%. While passes gain, it carries the spectrum
  /// further the way it last went: slow changes of phase barely show in the frames, and would
  /// otherwise take hundreds of passes.
  template <class Team>
  CAMTRIG_HOST_DEVICE void begin_pass(Progress<Real>& progress) const {
    const Tile t = *this;
    const int pass = ++progress.pass;
    const double last = progress.residual;
    const double before = progress.last_residual;
    progress.last_residual = last;
    progress.residual = 0;
    if (pass >= 2 && last > 0.99 * 0.99 * before) progress.step /= 2;
    if (pass < first_momentum_pass - 1) return;
    const bool pushes = pass >= first_momentum_pass && last < before;
    Team::each(t.shape.spectrum, [=](int x, int y) {
      const int at = y * t.shape.spectrum.width + x;
      const Value now = t.spectrum[at];
      if (pushes) t.spectrum[at] = now + (now - t.earlier[at]) * momentum;
      t.earlier[at] = now;
    });
  }

  /// Puts window times pupil into the corner of `wave`, whose rows are `pitch` apart. The rest of
  /// the wave must count as zero.
  template <class Team>
  CAMTRIG_HOST_DEVICE void spread(int index, Value* wave, int pitch,
                                  Progress<Real>& progress) const {
    const Tile t = *this;
    const Light light = t.lights[index];
    const Value* window = window_of(light);
    const Real direct = norm(
        window_of({})[t.shape.pupil.height / 2 * t.shape.spectrum.width + t.shape.pupil.width / 2]);
    const Real peak = Team::max(t.shape.pupil, [=](int x, int y) {
      const Value object =
          load(window[y * t.shape.spectrum.width + x]) * support(t.shape, light, x, y);
      store(wave[y * pitch + x], object * load(t.pupil[y * t.shape.pupil.width + x]));
      return norm(object);
    });
    progress.window_peak = (peak > direct ? peak : direct) + tiny<Real>;
  }

  /// Takes the sum of what `impose` returned.
  template <class Team>
  CAMTRIG_HOST_DEVICE void note_residual(int index, Real levels, Progress<Real>& progress) const {
    const Real residual = levels * lights[index].gain;
    progress.residual += residual;
    if (!Team::leads()) return;
    light_residuals[index] = residual;
    pass_residuals[progress.pass] = progress.residual;
  }

  /// Moves window and pupil towards the wave that the frame asks for.
  template <class Team>
  CAMTRIG_HOST_DEVICE void correct(int index, const Value* wave, int pitch,
                                   Progress<Real>& progress) const {
    const Tile t = *this;
    const Light light = t.lights[index];
    Value* window = window_of(light);
    const Real object_step = progress.step / std::sqrt(progress.pupil_peak);
    // Returns what the pupil is to move along.
    const auto move_window = [=](int x, int y, Value object, Value lens) {
      const Value delta =
          (load(wave[y * pitch + x]) - object * lens) * support(t.shape, light, x, y);
      const Real gain = object_step * root_over(norm(lens), norm(lens) + static_cast<Real>(0.1));
      store(window[y * t.shape.spectrum.width + x], object + conj(lens) * delta * gain);
      return conj(object) * delta;
    };
    if (t.shape.pupil_step == PupilStep::none || progress.pass < first_pupil_pass)
      return Team::each(t.shape.pupil, [=](int x, int y) {
        move_window(x, y, load(window[y * t.shape.spectrum.width + x]),
                    load(t.pupil[y * t.shape.pupil.width + x]));
      });

    const bool is_eager = t.shape.pupil_step == PupilStep::eager;
    const Real step = progress.step;
    const Real per_window_peak = 1 / progress.window_peak;
    const Real peak = Team::max(t.shape.pupil, [=](int x, int y) {
      Value& pupil_at = t.pupil[y * t.shape.pupil.width + x];
      const Value object = load(window[y * t.shape.spectrum.width + x]);
      const Value lens = load(pupil_at);
      const Real share = norm(object) * per_window_peak;
      const Real weight = is_eager ? root_over<Real>(share, 1) : share;
      const Real gain = step * root_over(weight, share + static_cast<Real>(1e-6));
      const Value learnt = lens + move_window(x, y, object, lens) * per_window_peak * gain;
      store(pupil_at, learnt);
      return norm(learnt);
    });
    progress.pupil_peak = peak + tiny<Real>;
  }

  /// Lays the spectrum out for the inverse transform that gives the picture.
  template <class Team>
  CAMTRIG_HOST_DEVICE void unfold(Value* picture, int pitch) const {
    const Tile t = *this;
    const Size to = t.shape.picture();
    const Size from = t.shape.spectrum;
    Team::each(to, [=](int x, int y) {
      const int column = (2 * x < to.width ? x : x - to.width) + from.width / 2;
      const int row = (2 * y < to.height ? y : y - to.height) + from.height / 2;
      const bool is_known = column >= 0 && column < from.width && row >= 0 && row < from.height;
      picture[y * pitch + x] = is_known ? t.spectrum[row * from.width + column] : Value{};
    });
  }
};

}  // namespace camtrig::fpm
