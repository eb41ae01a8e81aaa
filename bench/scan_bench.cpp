// Whole commands, on the disk of the current directory: `camtrig scan` of each raw format beside a
// plain read, and of compressed ones beside ffmpeg; `camtrig run export` beside ffmpeg or dd.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <chrono>
#include <functional>

#include "core/error.hpp"
#include "core/page_buffer.hpp"
#include "formats/child_process.hpp"
#include "scan_inputs.hpp"

namespace camtrig {
namespace {

using namespace inputs;

/// As `cat FILE >/dev/null`.
void read_plainly(const File& file) {
  const PageBuffer buffer(128 << 10);
  for (std::uint64_t at = 0; file.read_at(at, buffer.bytes()) > 0;) at += buffer.size();
}

/// Runs a command whose words hold no spaces.
void run(const std::string& command) {
  std::vector<std::string> words;
  boost::split(words, command, [](char letter) { return letter == ' '; });
  if (words[0] == "camtrig")
    words[0] = std::filesystem::read_symlink("/proc/self/exe").replace_filename("camtrig");
  if (words[0] == "ffmpeg") words.insert(words.begin() + 1, {"-v", "error"});
  ChildProcess program(words);
  program.read_text(1 << 16);
  if (!program.wait()) throw Error("{}", program.messages());
}

void scan(const path& input) {
  run(fmt::format("camtrig scan {} --backend cpu --set fps=1000", input.native()));
}

/// The best of five runs.
double seconds_for(const std::function<void()>& prepare, const std::function<void()>& action) {
  std::array<double, 5> seconds{};
  for (double& each : seconds) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    action();
    each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return std::ranges::min(seconds);
}

/// The current directory for a while, and then removed.
struct Scratch {
  path before = std::filesystem::current_path();
  path folder = before / fmt::format("scan_bench.{}", getpid());

  Scratch() {
    create_directory(folder);
    current_path(folder);
  }
  ~Scratch() {
    std::error_code left_behind;
    current_path(before, left_behind);
    remove_all(folder, left_behind);
  }
};

void compare(benchmark::State& state, void (*make)(const path&, const Scene&), const char* name,
             Scene scene) {
  const Scratch scratch;
  make(name, scene);
  const File file(name, O_RDONLY);
  file.sync();
  const double gigabytes = static_cast<double>(file.size()) / 1e9;
  while (state.KeepRunning()) {
    for (const std::string place : {"disk", "cache"}) {
      const auto prepare = [&] {
        if (place == "disk") posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
      };
      const double reading = seconds_for(prepare, [&] { read_plainly(File(name, O_RDONLY)); });
      const double scanning = seconds_for(prepare, [&] { scan(name); });
      state.counters[place + "_read"] = gigabytes / reading;
      state.counters[place + "_scan"] = gigabytes / scanning;
      state.counters[place + "_share"] = reading / scanning;
      state.SetIterationTime(scanning);
    }
  }
}

/// Both start with an empty folder named out.
void beside_peer(benchmark::State& state, const std::function<void()>& ours,
                 const std::string& peer) {
  const auto prepare = [] {
    remove_all(path("out"));
    create_directory(path("out"));
  };
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds_for(prepare, ours));
    state.counters["peer_ms"] = 1000 * seconds_for(prepare, [&] { run(peer); });
  }
}

/// `options` are ffmpeg's for making the input, and end in its name.
void decode(benchmark::State& state, const std::string& options) {
  const Scratch scratch;
  exported("a.cine", {1280, 1024, 8, 100});
  create_directory(path("in"));
  run("ffmpeg -i a.cine " + options);
  const path input = options.substr(options.rfind(' ') + 1);
  beside_peer(
      state, [&] { scan(input.has_parent_path() ? input.parent_path() : input); },
      fmt::format("ffmpeg -i {} -pix_fmt gray -f null -", input.native()));
}

void encode(benchmark::State& state, const char* output, int frames, const std::string& peer) {
  const Scratch scratch;
  exported("a.cine", {1280, 1024, 8, frames});
  beside_peer(
      state, [&] { run(fmt::format("camtrig run export a.cine --out out/{}", output)); }, peer);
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
BENCHMARK_CAPTURE(compare, cine_phantom_8_64x32, phantom, "a.cine", Scene{64, 32, 8, 1'000'000})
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

BENCHMARK_CAPTURE(decode, png, "-pred sub in/%d.png")->Apply(once);
BENCHMARK_CAPTURE(decode, jpeg, "-q:v 3 in/%d.jpg")->Apply(once);
BENCHMARK_CAPTURE(decode, tiff_lzw, "-compression_algo lzw in/%d.tif")->Apply(once);
BENCHMARK_CAPTURE(decode, bmp, "in/%d.bmp")->Apply(once);
BENCHMARK_CAPTURE(decode, mjpeg, "-c:v mjpeg -q:v 3 a.avi")->Apply(once);
BENCHMARK_CAPTURE(decode, ffv1, "-c:v ffv1 -level 3 a.mkv")->Apply(once);

constexpr const char* copying = "dd if=a.cine of=out/a bs=4M oflag=direct conv=fsync";
BENCHMARK_CAPTURE(encode, tif, "a.tif", 750, copying)->Apply(once);
BENCHMARK_CAPTURE(encode, cine, "a.cine", 750, copying)->Apply(once);
BENCHMARK_CAPTURE(encode, h5, "a.h5", 750, copying)->Apply(once);
BENCHMARK_CAPTURE(encode, png, "", 50, "ffmpeg -i a.cine out/%d.png")->Apply(once);
BENCHMARK_CAPTURE(encode, mkv, "a.mkv", 50, "ffmpeg -i a.cine -c:v ffv1 -level 3 -g 1 out/a.mkv")
    ->Apply(once);
BENCHMARK_CAPTURE(encode, mp4, "a.mp4", 50,
                  "ffmpeg -i a.cine -preset veryfast -crf 18 -pix_fmt yuv420p out/a.mp4")
    ->Apply(once);

}  // namespace
}  // namespace camtrig
