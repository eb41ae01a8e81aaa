#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "formats/frame_reader.hpp"
#include "processing/fpm/input/leds.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

struct StackInfo {
  Size size;
  /// How many frames were taken, lost ones included, if that is certain before they are read.
  std::optional<std::int64_t> span;
  /// The level of a saturated pixel, if known.
  std::optional<int> full_scale;
  bool is_mosaic = false;

  // What the file says of the microscope.
  std::optional<double> wavelength_nm;
  std::optional<double> na;
  std::optional<double> pixel_um;
  std::optional<double> led_height_mm;
  std::vector<Led> leds;
};

struct StackFrame {
  FrameNumber number = 0;
  double exposure_us = 0;  ///< 0 if unknown.
  double unit = 1;         ///< The file's value for one level, if its values had to be scaled.
  std::vector<std::uint16_t> levels;
};

/// The frames of one scan, in order.
class Stack {
 public:
  virtual ~Stack() = default;

  virtual const StackInfo& info() const = 0;
  /// False at the end.
  virtual bool read(StackFrame& frame) = 0;
};

/// `reader` gives the clip at `path` in bytes or words without padding.
std::unique_ptr<Stack> clip_stack(std::unique_ptr<FrameReader> reader);

/// Null unless `path` is an HDF5 file with a `ptychogram`.
std::unique_ptr<Stack> ptylab_stack(const std::filesystem::path& path);

}  // namespace camtrig::fpm
