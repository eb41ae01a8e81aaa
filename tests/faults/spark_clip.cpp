#include "tests/faults/spark_clip.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "formats/cine_writer.hpp"

namespace camtrig::test {

std::vector<std::byte> SparkClip::picture(FrameNumber frame) const {
  std::vector<std::uint64_t> noise(layout.bytes() / 8 + 1);
  std::ranges::generate(noise, [random = std::mt19937_64(frame % frames)]() mutable {
    return random() & 0x3f3f3f3f3f3f3f3f;
  });
  std::vector<std::byte> pixels(layout.bytes());
  std::memcpy(pixels.data(), noise.data(), pixels.size());
  if (sparks_at(frame)) pixels.back() = std::byte{250};
  return pixels;
}

bool SparkClip::sparks_at(FrameNumber frame) const {
  return std::ranges::count(sparks, frame % frames) > 0;
}

void SparkClip::save(const std::filesystem::path& path) const {
  constexpr UtcTime start(std::chrono::seconds(1'700'000'000));
  WriteBuffers buffers;
  CineWriter writer(path, layout, 1000, {0, start}, frames);
  for (int frame = 0; frame < frames; ++frame) {
    const std::vector<std::byte> pixels = picture(frame);
    const FrameView view{{frame, start + std::chrono::milliseconds(frame)}, pixels.data()};
    writer.append({&view, 1}, buffers);
  }
  writer.finish();
}

}  // namespace camtrig::test
