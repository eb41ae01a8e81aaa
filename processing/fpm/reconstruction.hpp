#pragma once

#include "processing/fpm/input/loading.hpp"
#include "processing/fpm/output/parts.hpp"
#include "processing/fpm/search/search.hpp"
#include "processing/fpm/solver/engine.hpp"

namespace camtrig::fpm {

/// Throws UsageError if the settings do not suit frames of this size.
Tiling tiling_for(const Settings& settings, Size frame);

/// One stack on its way to solved tiles. Call `load`, `calibrate` and `solve`, in that order.
class Reconstruction {
 public:
  /// Refuses what cannot work before a frame is read.
  Reconstruction(const Settings& settings, const Engine& engine, Stack& stack,
                 const std::filesystem::path& scratch, Remarks& remarks);

  void load(const OnProgress& progress);
  /// Returns the findings, for the report.
  std::string calibrate(const OnProgress& progress);
  /// Hands this run's share of the tiles to `sink` while it solves the next.
  void solve(Sink& sink, const OnProgress& progress);

  Share share() const { return {settings_.part.value_or(0), settings_.parts}; }
  const Layout& layout() const { return layout_; }
  const Seconds& seconds() const { return seconds_; }

 private:
  struct Batch;

  std::vector<Region> stored_regions() const;
  void choose_shape();
  void prepare(Batch& batch, const Field& pupil) const;

  const Settings& settings_;
  const Engine& engine_;
  Stack& stack_;
  Remarks& remarks_;
  Experiment experiment_;
  std::vector<Led> leds_;
  Layout layout_;
  double overlap_ = 0;  ///< Of neighbouring LEDs' spectra.
  std::int64_t memory_;
  TileStore store_;  ///< This run's tiles, then the probes.

  Model model_;
  Shape shape_;
  int raw_shot_ = 0;
  Seconds seconds_;
};

}  // namespace camtrig::fpm
