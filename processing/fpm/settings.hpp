#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "config/schema.hpp"
#include "processing/fpm/input/leds.hpp"
#include "processing/fpm/model/model.hpp"

namespace camtrig::fpm {

/// A setting without a value comes from the input, or is found from the frames.
struct Settings {
  std::optional<double> wavelength_nm;
  std::optional<double> na;
  std::optional<double> pixel_um;
  std::optional<double> led_height_mm;

  std::optional<std::filesystem::path> leds;
  std::optional<double> led_pitch_mm;
  std::optional<int> led_count;
  std::optional<int> led_rows;
  LedOrder led_order = LedOrder::raster;

  double dark = 0;
  int skip = 0;
  int skip_last = 0;
  std::vector<int> exclude;
  std::optional<Region> crop;

  std::optional<double> defocus_um;
  std::optional<Orientation> led_orientation;
  std::optional<double> led_rotation_deg;
  std::optional<std::vector<double>> led_offset_mm;
  std::optional<Wavefront> wavefront;
  std::optional<bool> remove_stray_light;
  std::optional<bool> drop_half_lit;

  int passes = 20;
  bool recover_pupil = true;
  Precision precision = Precision::float32;
  std::optional<int> upsample;
  std::optional<int> tile;
  std::optional<int> overlap;
  std::optional<int> memory_mb;
  std::optional<int> part;
  int parts = 1;

  void declare(const config::Section& section);
  /// Throws UsageError at what cannot work with any input.
  void check() const;
  /// The settings on which the parts of one run must agree.
  std::string common_text() const;
};

}  // namespace camtrig::fpm
