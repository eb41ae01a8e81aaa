#include "trigger/monitors/flicker_meter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace camtrig {
namespace {

constexpr std::int64_t most_samples = 2048;
constexpr double turn = 2 * std::numbers::pi;

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

template <class Iterator>
double percent_of(const Iterator& begin, const Iterator& end) {
  const auto [low, high] = std::minmax_element(begin, end);
  return *high > 0 ? 100 * (*high - *low) / (*high + *low) : 0;
}

}  // namespace

FlickerMeter::FlickerMeter(double fps, std::int64_t window_frames)
    : fps_(fps),
      window_frames_(window_frames),
      frames_per_sample_(static_cast<int>((window_frames + most_samples - 1) / most_samples)),
      samples_(window_frames / frames_per_sample_),
      // Twice the samples, so that a peak spans enough bins to be interpolated.
      bins_(std::bit_ceil(samples_.capacity())),
      transform_(bins_, false),
      tapered_(2 * bins_),
      spectrum_(bins_) {
  constexpr double four_mains_periods = 0.04;
  const auto wanted =
      static_cast<std::size_t>(std::max(four_mains_periods * fps / frames_per_sample_, 32.0));
  until_estimate_ = fewest_samples_ = std::min(wanted, samples_.capacity());
  scratch_.reserve(bins_);
}

void FlickerMeter::add(FrameNumber frame, double light) {
  constexpr int most_bridged_samples = 3;
  const std::int64_t step = frame - last_frame_.value_or(frame - 1);
  if (step - 1 > most_bridged_samples * frames_per_sample_) {
    samples_.clear();
    until_estimate_ = fewest_samples_;
  } else {
    for (int lost = 1; lost < step; ++lost)
      add_frame(std::lerp(last_light_, light, lost / static_cast<double>(step)));
  }
  add_frame(last_light_ = light);
  last_frame_ = frame;
}

void FlickerMeter::add_frame(double light) {
  partial_sum_ += light;
  if (++partial_frames_ < frames_per_sample_) return;
  samples_.push_back(partial_sum_ / partial_frames_);
  partial_sum_ = partial_frames_ = 0;
  if (--until_estimate_ > 0) return;
  until_estimate_ = samples_.size() / 4;
  estimate();
}

void FlickerMeter::estimate() {
  const std::optional<double> frequency = strongest_frequency();
  if (!frequency) {
    latest_ = {percent_of(samples_.begin(), samples_.end())};
    return;
  }
  // Few samples a period miss the extremes; if the wave is a sine, its amplitude tells them.
  const double amplitude = amplitude_at(*frequency);
  const auto is_faint = [&](int harmonic) {
    return harmonic * *frequency > 0.5 || amplitude_at(harmonic * *frequency) < amplitude / 8;
  };

  const double period = 1 / *frequency;
  latest_ = {is_faint(2) && is_faint(3) ? std::min(100 * amplitude / mean_, 100.0)
                                        : percent_by_periods(period),
             index_over_periods(period), *frequency * fps_ / frames_per_sample_};
}

std::optional<double> FlickerMeter::strongest_frequency() {
  const auto count = static_cast<double>(samples_.size());
  const std::complex<double> step = std::polar(1.0, turn / count);
  std::complex<double> phase = std::polar(1.0, turn / count / 2);
  double weighted = 0;
  taper_sum_ = count / 2;
  std::ranges::fill(tapered_, 0);
  for (std::size_t i = 0; i < samples_.size(); ++i, phase *= step)
    weighted += samples_[i] * (tapered_[i] = (1 - phase.real()) / 2);
  mean_ = weighted / taper_sum_;
  for (std::size_t i = 0; i < samples_.size(); ++i) tapered_[i] *= samples_[i] - mean_;
  transform_.transform_real(tapered_.data(), spectrum_.data());

  // Under 2.5 periods in the window cannot be told from drift.
  const double bins_per_cycle = static_cast<double>(tapered_.size()) / count;
  const auto power = [&](std::size_t bin) { return std::norm(spectrum_[bin]) + 1e-300; };
  std::size_t peak = 0;
  scratch_.clear();
  for (auto bin = static_cast<std::size_t>(2.5 * bins_per_cycle); bin + 1 < bins_; ++bin) {
    scratch_.push_back(power(bin));
    const bool is_top = power(bin) > power(bin - 1) && power(bin) >= power(bin + 1);
    if (is_top && (peak == 0 || power(bin) > power(peak))) peak = bin;
  }
  constexpr double over_noise = 50;
  constexpr double faintest = 0.001;
  if (peak == 0 || power(peak) < over_noise * median_of(scratch_) ||
      2 * std::abs(spectrum_[peak]) / taper_sum_ < faintest * mean_)
    return std::nullopt;
  const double before = std::log(power(peak - 1) / power(peak));
  const double after = std::log(power(peak + 1) / power(peak));
  return (static_cast<double>(peak) + (before - after) / (before + after) / 2) /
         static_cast<double>(tapered_.size());
}

double FlickerMeter::amplitude_at(double frequency) const {
  const std::complex<double> step = std::polar(1.0, -turn * frequency);
  std::complex<double> sum;
  for (std::size_t i = samples_.size(); i-- > 0;) sum = sum * step + tapered_[i];
  return 2 * std::abs(sum) / taper_sum_;
}

/// The median over stretches of two periods, so that drift does not count as flicker.
double FlickerMeter::percent_by_periods(double period) {
  const auto stretch = static_cast<std::ptrdiff_t>(
      std::min(std::ceil(2 * period), static_cast<double>(samples_.size())));
  scratch_.clear();
  for (auto end = samples_.end(); end - samples_.begin() >= stretch; end -= stretch)
    scratch_.push_back(percent_of(end - stretch, end));
  return median_of(scratch_);
}

/// The share of the light that lies above the mean.
double FlickerMeter::index_over_periods(double period) const {
  const double whole_periods = std::floor(static_cast<double>(samples_.size()) / period) * period;
  const auto begin = samples_.end() - std::lround(whole_periods);
  const double total = std::reduce(begin, samples_.end());
  const double mean = total / static_cast<double>(samples_.end() - begin);
  double above = 0;
  for (auto sample = begin; sample != samples_.end(); ++sample)
    above += std::max(*sample - mean, 0.0);
  return total > 0 ? above / total : 0;
}

}  // namespace camtrig
