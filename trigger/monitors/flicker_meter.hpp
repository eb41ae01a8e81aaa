#pragma once

#include <boost/circular_buffer.hpp>
#include <complex>
#include <kissfft/kissfft.hh>
#include <optional>
#include <vector>

#include "core/frame.hpp"

namespace camtrig {

struct Flicker {
  double percent = 0;  ///< 100 (max - min) / (max + min)
  /// Both only if the light repeats itself.
  std::optional<double> index;
  std::optional<double> hz;
};

/// Follows the mean light of a region over a sliding window. Allocates nothing as it runs.
class FlickerMeter {
 public:
  FlickerMeter(double fps, std::int64_t window_frames);

  void add(FrameNumber frame, double light);
  /// Renewed a few times a window. Nothing until there are enough frames.
  const std::optional<Flicker>& latest() const { return latest_; }
  std::int64_t window_frames() const { return window_frames_; }

 private:
  void add_frame(double light);
  void estimate();
  /// In cycles a sample.
  std::optional<double> strongest_frequency();
  double amplitude_at(double frequency) const;
  double percent_by_periods(double period);
  double index_over_periods(double period) const;

  double fps_;
  std::int64_t window_frames_;
  /// At high rates a sample is the mean of several frames, which bounds the work.
  int frames_per_sample_;
  std::size_t fewest_samples_;
  boost::circular_buffer<double> samples_;
  double partial_sum_ = 0;
  int partial_frames_ = 0;
  std::optional<FrameNumber> last_frame_;
  double last_light_ = 0;
  std::size_t until_estimate_;
  std::optional<Flicker> latest_;

  std::size_t bins_;
  kissfft<double> transform_;
  std::vector<double> tapered_;
  std::vector<std::complex<double>> spectrum_;
  std::vector<double> scratch_;
  double taper_sum_ = 0;
};

}  // namespace camtrig
