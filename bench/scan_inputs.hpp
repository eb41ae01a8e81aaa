#pragma once

#include <tiffio.h>

#include "processing/export/clip_writer.hpp"
#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/files.hpp"

// A scene, saved in each raw format.
namespace camtrig::inputs {

using std::filesystem::path;

/// A still scene with some noise.
struct Scene {
  int width;
  int height;
  int bits;
  int frames;

  test::Values values() const {
    test::Values values = test::random_values(static_cast<std::size_t>(width) * height, 3, 1);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] += (40 + i % width * 150 / width) << (bits - 8);
    return values;
  }
  std::string plain() const { return test::bytes_from(values(), bits); }
  std::string packed() const { return test::pack_high_first(values(), bits); }
};

inline void phantom(const path& file, const Scene& scene) {
  const bool is_packed = scene.bits == 12;
  test::write_file(file, test::Phantom{.width = scene.width,
                                       .height = scene.height,
                                       .frames = scene.frames,
                                       .bit_count = scene.bits > 8 ? 16 : 8,
                                       .real_bits = scene.bits,
                                       .packing = is_packed ? 1024 : 0,
                                       .pixels = is_packed ? scene.packed() : scene.plain()}
                             .bytes());
}

inline void norpix(const path& file, const Scene& scene) {
  test::write_file(file, test::Norpix{.width = scene.width,
                                      .height = scene.height,
                                      .frames = scene.frames,
                                      .pixels = scene.plain()}
                             .bytes());
}

inline void photron(const path& file, const Scene& scene) {
  test::write_file(path(file).replace_extension(".cih"),
                   test::Photron{scene.width, scene.height, scene.frames, scene.bits}.cih());
  const std::string frame = scene.packed();
  std::string frames;
  for (int i = 0; i < scene.frames; ++i) frames += frame;
  test::write_file(file, frames);
}

/// A directory after each page, and strips of 8 kB.
inline void libtiff(const path& file, const Scene& scene) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(file.c_str(), "w"), TIFFClose);
  std::string frame = scene.plain();
  for (int i = 0; i < scene.frames; ++i) {
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEWIDTH, scene.width);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGELENGTH, scene.height);
    TIFFSetField(tiff.get(), TIFFTAG_BITSPERSAMPLE, scene.bits);
    TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff.get(), TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff.get(), 0));
    for (int y = 0; y < scene.height; ++y)
      TIFFWriteScanline(tiff.get(), &frame[y * frame.size() / scene.height], y);
    TIFFWriteDirectory(tiff.get());
  }
}

inline void exported(const path& file, const Scene& scene) {
  const auto writer = open_writer(
      file, {"", make_layout(scene.width, scene.height, scene.bits), 1000, scene.frames});
  const std::string frame = scene.plain();
  for (int i = 0; i < scene.frames; ++i) writer->write({i}, std::as_bytes(std::span(frame)).data());
  writer->finish();
}

}  // namespace camtrig::inputs
