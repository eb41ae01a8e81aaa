// `camtrig scan` of each raw format beside a plain read of the same file, on the disk of the
// current directory.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "core/error.hpp"
#include "core/page_buffer.hpp"
#include "formats/child_process.hpp"
#include "processing/export/clip_writer.hpp"
#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/files.hpp"

namespace camtrig {
namespace {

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

void phantom(const path& file, const Scene& scene) {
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

void norpix(const path& file, const Scene& scene) {
  test::write_file(file, test::Norpix{.width = scene.width,
                                      .height = scene.height,
                                      .frames = scene.frames,
                                      .pixels = scene.plain()}
                             .bytes());
}

void photron(const path& file, const Scene& scene) {
  test::write_file(path(file).replace_extension(".cih"),
                   test::Photron{scene.width, scene.height, scene.frames, scene.bits}.cih());
  const std::string frame = scene.packed();
  std::string frames;
  for (int i = 0; i < scene.frames; ++i) frames += frame;
  test::write_file(file, frames);
}

/// A directory after each page, and strips of 8 kB.
void libtiff(const path& file, const Scene& scene) {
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

void exported(const path& file, const Scene& scene) {
  const auto writer = open_writer(
      file, {"", make_layout(scene.width, scene.height, scene.bits), 1000, scene.frames});
  const std::string frame = scene.plain();
  for (int i = 0; i < scene.frames; ++i) writer->write({i}, std::as_bytes(std::span(frame)).data());
  writer->finish();
}

/// As `cat FILE >/dev/null`.
void read_plainly(const File& file) {
  const PageBuffer buffer(128 << 10);
  for (std::uint64_t at = 0; file.read_at(at, buffer.bytes()) > 0;) at += buffer.size();
}

void scan(const File& file) {
  ChildProcess camtrig({std::filesystem::read_symlink("/proc/self/exe").replace_filename("camtrig"),
                        "scan", file.path(), "--backend", "cpu", "--set", "fps=1000"});
  camtrig.read_text(1 << 16);
  if (!camtrig.wait()) throw Error("{}", camtrig.messages());
}

/// The best of five runs.
double seconds_for(void (*action)(const File&), const path& name, bool from_disk) {
  std::array<double, 5> seconds{};
  for (double& each : seconds) {
    const File file(name, O_RDONLY);
    file.sync();
    if (from_disk) posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
    const auto start = std::chrono::steady_clock::now();
    action(file);
    each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return std::ranges::min(seconds);
}

void compare(benchmark::State& state, void (*make)(const path&, const Scene&), const char* name,
             Scene scene) {
  const path folder = fmt::format("scan_bench.{}", getpid());
  create_directory(folder);
  const path file = folder / name;
  make(file, scene);
  const double gigabytes = static_cast<double>(file_size(file)) / 1e9;
  while (state.KeepRunning()) {
    for (const std::string place : {"disk", "cache"}) {
      const double reading = seconds_for(read_plainly, file, place == "disk");
      const double scanning = seconds_for(scan, file, place == "disk");
      state.counters[place + "_read"] = gigabytes / reading;
      state.counters[place + "_scan"] = gigabytes / scanning;
      state.counters[place + "_share"] = reading / scanning;
      state.SetIterationTime(scanning);
    }
  }
  remove_all(folder);
}

void once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(compare, cine_phantom_8, phantom, "a.cine", Scene{1280, 1024, 8, 1500})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, cine_phantom_16, phantom, "a.cine", Scene{1280, 1024, 16, 750})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, cine_phantom_packed_12, phantom, "a.cine", Scene{1280, 1024, 12, 1000})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, cine_phantom_8_256x256, phantom, "a.cine", Scene{256, 256, 8, 30'000})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, cine_camtrig_8, exported, "a.cine", Scene{1280, 1024, 8, 1500})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, mraw_packed_12, photron, "a.mraw", Scene{1280, 1024, 12, 1000})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, seq_8, norpix, "a.seq", Scene{1280, 1024, 8, 1500})->Apply(once);
BENCHMARK_CAPTURE(compare, tif_imagej_16, exported, "a.tif", Scene{1280, 1024, 16, 750})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, tif_libtiff_8, libtiff, "a.tif", Scene{1280, 1024, 8, 1500})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, tif_libtiff_8_256x256, libtiff, "a.tif", Scene{256, 256, 8, 30'000})
    ->Apply(once);
BENCHMARK_CAPTURE(compare, cine_short_256x256, phantom, "a.cine", Scene{256, 256, 8, 500})
    ->Apply(once);

}  // namespace
}  // namespace camtrig
