#pragma once

#include <array>
#include <filesystem>

#include "formats/tiff_writer.hpp"
#include "processing/fpm/output/preview.hpp"
#include "processing/fpm/solver/engine.hpp"

namespace camtrig::fpm {

/// Of all tiles together.
struct Fit {
  std::vector<double> misfits;  ///< Of each pass.
  double dropped_frames = 0;    ///< In the average tile.
};

/// Blends tiles into the pictures of a result's folder. It holds one row of tiles, and saves each
/// band of the field as soon as it is whole.
class Stitcher : public Sink {
 public:
  /// Creates `folder`.
  Stitcher(const Layout& layout, const Engine& engine, std::filesystem::path folder);

  void add(const SolvedTile& tile) override;
  /// After the last tile.
  Fit finish();

 private:
  Region place_of(int index) const;
  void save_rows(int top, int bottom);
  void save_pupil(const Field& pupil) const;

  Layout layout_;
  std::filesystem::path folder_;
  std::unique_ptr<Blender> blender_;
  Preview preview_;
  std::array<TiffWriter, 2> files_;  ///< Amplitude and phase.
  std::array<std::vector<float>, 2> bands_;
  int added_ = 0;
  std::vector<double> residuals_;
  double energy_ = 0;
  std::int64_t dropped_frames_ = 0;
};

/// The RMS difference of two results as complex numbers, over the first's RMS.
double relative_difference(const std::filesystem::path& folder, const std::filesystem::path& other);

}  // namespace camtrig::fpm
