// Recording and reading beside plain I/O of the same size, on the disk of the current directory.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <vector>

#include "core/file.hpp"
#include "core/page_buffer.hpp"
#include "formats/cine_writer.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {
namespace {

constexpr std::size_t file_bytes = std::size_t{1} << 30;
constexpr std::size_t ring_bytes = std::size_t{256} << 20;
constexpr std::size_t plain_block = std::size_t{4} << 20;

/// Random pixels, too many for the processor's caches.
const PageBuffer& ring() {
  static const PageBuffer pixels = [] {
    PageBuffer buffer(ring_bytes);
    std::generate_n(reinterpret_cast<std::uint64_t*>(buffer.data()), buffer.size() / 8,
                    std::mt19937_64());
    return buffer;
  }();
  return pixels;
}

struct ScratchFile {
  std::filesystem::path path = "recording_bench." + std::to_string(getpid());
  ~ScratchFile() { unlink(path.c_str()); }
};

/// Returns the bytes of pixels written.
std::size_t record(const std::filesystem::path& path, const FrameLayout& layout,
                   std::int64_t frames_a_call, WriteBuffers& buffers) {
  const std::size_t stored = make_layout(layout.width, layout.height, layout.bits).bytes();
  const auto frames = static_cast<std::int64_t>(file_bytes / stored);
  const std::size_t slots = ring().size() / layout.bytes();
  CineWriter writer(path, layout, 1000, {}, frames);
  std::vector<FrameView> batch;
  for (FrameNumber number = 0; number < frames; ++number) {
    batch.push_back({{.number = number}, ring().data() + number % slots * layout.bytes()});
    if (std::ssize(batch) < frames_a_call && number + 1 < frames) continue;
    writer.append(batch, buffers);
    batch.clear();
  }
  writer.finish();
  return frames * stored;
}

/// Times `write`, which makes the file it is given and returns its bytes, but not the removal.
template <class Write>
void time_writes(benchmark::State& state, Write write) {
  ring();
  std::size_t bytes = 0;
  while (state.KeepRunning()) {
    {
      const ScratchFile file;
      bytes += write(file.path);
      state.PauseTiming();
    }
    state.ResumeTiming();
  }
  state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
}

/// As `dd bs=4M oflag=direct conv=fsync`, but with no input to read. It goes round the first
/// `source_bytes` of the ring: all of it as a recorder must, or one block that stays in the cache.
void write_plain(benchmark::State& state, std::size_t source_bytes) {
  time_writes(state, [&](const std::filesystem::path& path) {
    const File file(path, O_WRONLY | O_CREAT | O_EXCL | O_DIRECT);
    for (std::size_t at = 0; at < file_bytes; at += plain_block)
      file.write_at(at, ring().bytes().subspan(at % source_bytes, plain_block));
    file.sync();
    return file_bytes;
  });
}

void write_cine(benchmark::State& state, FrameLayout layout, std::int64_t frames_a_call) {
  WriteBuffers buffers;
  time_writes(state, [&](const std::filesystem::path& path) {
    return record(path, layout, frames_a_call, buffers);
  });
}

/// Reads a recording from the page cache: as frames, or as plain bytes of the same size.
void read_cached(benchmark::State& state, FrameLayout layout, bool as_frames) {
  const ScratchFile scratch;
  WriteBuffers buffers;
  const std::size_t bytes = record(scratch.path, layout, 64, buffers);
  const PageBuffer frame(layout.bytes());
  const File file(scratch.path, O_RDONLY);
  const auto read_plain = [&] {
    for (std::size_t at = 0; at < bytes;) at += file.read_at(at, frame.bytes());
  };
  const auto read_frames = [&] {
    const auto reader = open_reader(scratch.path);
    while (reader->read(frame.bytes())) benchmark::ClobberMemory();
  };
  read_plain();
  while (state.KeepRunning()) as_frames ? read_frames() : read_plain();
  state.SetBytesProcessed(static_cast<std::int64_t>(bytes) * state.iterations());
}

void once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

const FrameLayout large = make_layout(1280, 1024, 8);
const FrameLayout small = make_layout(256, 256, 8);
const FrameLayout packed = make_layout(1280, 1024, 12, Packing::lsb12);

BENCHMARK_CAPTURE(write_plain, whole_ring, ring_bytes)->Apply(once);
BENCHMARK_CAPTURE(write_plain, one_block, plain_block)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 1280x1024, large, 16)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 1280x1024_packed12, packed, 16)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 1280x1024_16bit, make_layout(1280, 1024, 16), 3)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 1001x777, make_layout(1001, 777, 8), 10)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 128x64, make_layout(128, 64, 8), 1024)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 37x19, make_layout(37, 19, 8), 4096)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 256x256, small, 256)->Apply(once);
BENCHMARK_CAPTURE(write_cine, 256x256_one_a_call, small, 1)->Apply(once);
BENCHMARK_CAPTURE(read_cached, 1280x1024_plain, large, false)->Apply(once);
BENCHMARK_CAPTURE(read_cached, 1280x1024_cine, large, true)->Apply(once);
BENCHMARK_CAPTURE(read_cached, 256x256_plain, small, false)->Apply(once);
BENCHMARK_CAPTURE(read_cached, 256x256_cine, small, true)->Apply(once);

}  // namespace
}  // namespace camtrig
