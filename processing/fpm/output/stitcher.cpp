#include "processing/fpm/output/stitcher.hpp"

#include <algorithm>

#include "formats/tiff_file.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

constexpr std::array picture_names{"amplitude.tif", "phase.tif"};

/// Along a side of `side` pixels of a frame, of which `shared` lie under the next tile. A tile is
/// solved as if it wrapped around, which spoils its edge, so the outer quarter of an overlap counts
/// only where nothing else covers it.
std::vector<Feather> feathers(const Layout& layout, int side, int shared) {
  std::vector<Feather> along(static_cast<std::size_t>(side) * layout.upsample);
  for (std::size_t i = 0; i < along.size(); ++i) {
    const double from_middle = static_cast<double>(i) / layout.upsample - side / 2.0;
    const double from_edge = side / 2.0 - std::abs(from_middle + 0.5 / layout.upsample);
    const double rise = shared > 0 ? std::clamp(2 * from_edge / shared - 0.5, 0.0, 1.0) : 1;
    along[i] = {phasor(-layout.bowl * from_middle * from_middle).as<float>(),
                static_cast<float>(std::max(rise * rise * (3 - 2 * rise), 1e-3))};
  }
  return along;
}

std::unique_ptr<Blender> blender_for(const Layout& layout, const Engine& engine) {
  const Tiling& tiling = layout.tiling;
  const auto along = [&](int length, int side, int count) {
    const int shared = count == 1 ? 0 : (count * side - length) / (count - 1);
    return feathers(layout, side, std::min(shared, side / 2));
  };
  return engine.make_blender(layout.field().width,
                             along(tiling.field.width, tiling.tile.width, tiling.columns()),
                             along(tiling.field.height, tiling.tile.height, tiling.rows()));
}

std::array<TiffWriter, 2> create_files(const Layout& layout, const std::filesystem::path& folder) {
  create_directories(folder);
  const TiffShape shape{layout.field().width, layout.field().height, 32, layout.pixel_um};
  return {TiffWriter(folder / picture_names[0], shape),
          TiffWriter(folder / picture_names[1], shape)};
}

std::vector<float> row_of(TiffFile& file, std::uint32_t y) {
  std::vector<float> row(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH));
  file.check(TIFFReadScanline(file.get(), row.data(), y, 0) == 1, "a row");
  return row;
}

}  // namespace

Stitcher::Stitcher(const Layout& layout, const Engine& engine, std::filesystem::path folder)
    : layout_(layout),
      folder_(std::move(folder)),
      blender_(blender_for(layout, engine)),
      preview_(layout),
      files_(create_files(layout, folder_)),
      residuals_(layout.passes) {}

Region Stitcher::place_of(int index) const {
  Region place = layout_.tiling[index];
  place.x -= layout_.tiling.field.x;
  place.y -= layout_.tiling.field.y;
  return place;
}

void Stitcher::add(const SolvedTile& tile) {
  const Region place = place_of(added_);
  blender_->add(tile.picture, place.x * layout_.upsample, place.y * layout_.upsample);
  preview_.add_raw(place, tile.raw);
  if (added_ == layout_.tiling.middle_index()) save_pupil(tile.pupil);
  std::ranges::transform(residuals_, tile.pass_residuals, residuals_.begin(), std::plus());
  energy_ += tile.energy;
  dropped_frames_ += tile.dropped_frames;

  if (++added_ % layout_.tiling.columns() != 0) return;
  const int bottom = added_ < layout_.tiling.count() ? place_of(added_).y : place.bottom();
  save_rows(place.y * layout_.upsample, bottom * layout_.upsample);
}

void Stitcher::save_rows(int top, int bottom) {
  for (auto& band : bands_) band.resize(Size{layout_.field().width, bottom - top}.area());
  blender_->take_rows(top, bands_[0], bands_[1]);
  preview_.add_rows(top, bands_[0], bands_[1]);
  parallel_for(2, [&](int i) { files_[i].append(std::as_bytes(std::span(bands_[i]))); });
}

void Stitcher::save_pupil(const Field& pupil) const {
  std::vector<float> amplitude;
  std::vector<float> phase;
  for (const Complex<float> value : pupil) {
    amplitude.push_back(abs(value));
    phase.push_back(arg(value));
  }
  write_float_tiff(folder_ / "pupil_amplitude.tif", amplitude, layout_.pupil.width, {});
  write_float_tiff(folder_ / "pupil_phase.tif", phase, layout_.pupil.width, {});
}

Fit Stitcher::finish() {
  for (TiffWriter& file : files_) file.finish();
  preview_.save(folder_ / "preview.png");
  Fit fit{.dropped_frames = static_cast<double>(dropped_frames_) / added_};
  for (const double residual : residuals_) fit.misfits.push_back(misfit(residual, energy_));
  return fit;
}

double relative_difference(const std::filesystem::path& folder,
                           const std::filesystem::path& other) {
  std::array files{TiffFile(folder / picture_names[0]), TiffFile(folder / picture_names[1]),
                   TiffFile(other / picture_names[0]), TiffFile(other / picture_names[1])};
  double difference = 0;
  double energy = 0;
  for (std::uint32_t y = 0; y < files[0].tag<std::uint32_t>(TIFFTAG_IMAGELENGTH); ++y) {
    const std::array rows{row_of(files[0], y), row_of(files[1], y), row_of(files[2], y),
                          row_of(files[3], y)};
    for (std::size_t x = 0; x < rows[0].size(); ++x) {
      const Complex<double> value = phasor<double>(rows[1][x]) * rows[0][x];
      difference += norm(value - phasor<double>(rows[3][x]) * rows[2][x]);
      energy += norm(value);
    }
  }
  return misfit(difference, energy);
}

}  // namespace camtrig::fpm
