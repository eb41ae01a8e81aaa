#pragma once

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/vectors.hpp"
#include "processing/fpm/solver/butterflies.hpp"

namespace camtrig::fpm {

/// The Fourier transform of a line of any length, in place, for as many lines at once as one of the
/// `Vectors` has lanes. It goes in a step for each factor of the length. The way back undoes these
/// in reverse, so the pixels are never put in order: `places` says where each one lies.
template <class Real, class Vectors>
class LineTransform {
 public:
  static constexpr int lanes = Vectors::bytes / sizeof(Real);
  using Samples = Complex<Vector<Real, lanes>>;  ///< One of each line.

  explicit LineTransform(int length) : length_(length), places_(length + lanes), roots_(length) {
    std::iota(places_.begin() + length, places_.end(), length);
    for (int rest = length; rest > 1; rest /= steps_.back().radix)
      steps_.push_back({factor_of(rest), rest / factor_of(rest)});
    for (int i = 0; i < length; ++i) {
      roots_[i] = phasor(2 * std::numbers::pi * i / length).as<Real>();
      int digits = i;
      for (const Step& step : steps_) {
        places_[i] += digits % step.radix * step.stride;
        digits /= step.radix;
      }
    }
    if (!steps_.empty()) pairs_.resize(steps_.back().radix);
  }

  int length() const { return length_; }
  /// Up to a vector beyond the line, each pixel is in its own place.
  const int* places() const { return places_.data(); }

  void inverse(Samples* line) {
    for (const Step& step : steps_) take<inverse_sign>(step, line);
  }

  void forward(Samples* line) {
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
      take<forward_sign>(*step, line);
  }

 private:
  /// Transforms of `radix` samples that lie `stride` apart.
  struct Step {
    int radix;
    int stride;
  };

  /// Powers of two come first, and then rising primes. 32 and 64 are quicker in steps of 8.
  static int factor_of(int length) {
    const int twos = std::countr_zero(static_cast<unsigned>(length));
    if (twos == 4 || twos >= 7) return 16;
    if (twos > 0) return 1 << std::min(twos, 3);
    int factor = 3;
    while (length % factor != 0) ++factor;
    return factor;
  }

  template <int Sign>
  void take(Step step, Samples* line) {
    switch (step.radix) {
      case 2: return take<Sign, 2>(step, line);
      case 3: return take<Sign, 3>(step, line);
      case 4: return take<Sign, 4>(step, line);
      case 5: return take<Sign, 5>(step, line);
      case 8: return take<Sign, 8>(step, line);
      case 16: return take<Sign, 16>(step, line);
      default: return take<Sign, 0>(step, line);
    }
  }

  /// `Radix` is 0 for a prime that is not known when compiling.
  template <int Sign, int Radix>
  void take(Step step, Samples* line) {
    Vectors::run([this, step, line] {
      const int span = step.radix * step.stride;
      const int spacing = length_ / span;
      const Complex<Real>* roots = roots_.data();
      // The samples are turned after the inverse butterfly, and back before the forward one.
      const auto butterfly_at = [&](Samples* at, auto turn) {
        this->template butterfly<Sign, Radix>(
            step.radix,
            [&](int i) { return Sign < 0 ? turn(at[i * step.stride], i) : at[i * step.stride]; },
            [&](int i, const Samples& made) {
              at[i * step.stride] = Sign > 0 ? turn(made, i) : made;
            });
      };
      for (Samples* block = line; block < line + length_; block += span) {
        butterfly_at(block, [](const Samples& samples, int) { return samples; });
        for (int first = 1; first < step.stride; ++first)
          butterfly_at(block + first, [&](const Samples& samples, int i) {
            return i == 0 ? samples : turned<Sign>(samples, roots[i * first * spacing]);
          });
      }
    });
  }

  template <int Sign, int Radix>
  void butterfly(int radix, auto get, auto put) {
    if constexpr (Radix == 0) {
      odd_butterfly<Sign>(radix, pairs_.data(), get, put);
    } else if constexpr (Radix % 2 == 1) {
      std::array<Samples, Radix> pairs;
      odd_butterfly<Sign>(Radix, pairs.data(), get, put);
    } else {
      std::array<Samples, Radix> values;
      unrolled<Radix>([&](int i) { values[i] = get(i); });
      transform<Sign, Real>(values);
      unrolled<Radix>([&](int i) { put(i, values[i]); });
    }
  }

  /// By the definition, but samples i and -i share their cosines and sines, as results k and -k do.
  template <int Sign>
  void odd_butterfly(int radix, Samples* pairs, auto get, auto put) const {
    const Complex<Real>* roots = roots_.data();
    const int spacing = length_ / radix;
    const Samples first = get(0);
    Samples total = first;
    for (int i = 1; i <= radix / 2; ++i) {
      const Samples up = get(i);
      const Samples down = get(radix - i);
      pairs[i] = up + down;
      pairs[radix - i] = up - down;
      total = total + pairs[i];
    }
    put(0, total);
    for (int k = 1; k <= radix / 2; ++k) {
      Samples even = first;
      Samples odd{};
      for (int i = 1, turn = k; i <= radix / 2; ++i, turn += turn + k < radix ? k : k - radix) {
        const auto [cosine, sine] = roots[turn * spacing];
        even = even + Samples{pairs[i].re * cosine, pairs[i].im * cosine};
        odd = odd + Samples{pairs[radix - i].re * sine, pairs[radix - i].im * sine};
      }
      put(k, even + quarter_turned<Sign>(odd));
      put(radix - k, even - quarter_turned<Sign>(odd));
    }
  }

  int length_;
  std::vector<Step> steps_;
  std::vector<int> places_;
  std::vector<Complex<Real>> roots_;  ///< exp(2 pi i k / length)
  std::vector<Samples> pairs_;        ///< Room for the largest prime's butterfly.
};

}  // namespace camtrig::fpm
