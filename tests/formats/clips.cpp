#include "tests/formats/clips.hpp"

#include <algorithm>
#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {

std::vector<FrameNumber> Clip::numbers() const {
  std::vector<FrameNumber> all(stamps.size());
  std::ranges::transform(stamps, all.begin(), &FrameStamp::number);
  return all;
}

Clip read_clip(const std::filesystem::path& path, FrameNumber first) {
  Clip clip;
  clip.error = error_of([&] {
    const auto reader = open_reader(path);
    clip.info = reader->info();
    reader->skip_towards(first);
    const FrameLayout& layout = clip.info.layout;
    std::string pixels(layout.bytes(), '\0');
    while (const auto stamp = reader->read(std::as_writable_bytes(std::span(pixels)))) {
      clip.stamps.push_back(*stamp);
      for (int y = 0; y < layout.height; ++y) {
        const Values row =
            values_of(pixels.substr(y * layout.stride, packed_bytes(layout.packing, layout.width)),
                      layout.bits);
        clip.values.insert(clip.values.end(), row.begin(), row.end());
      }
    }
  });
  return clip;
}

Clip read_bytes(const std::string& contents) {
  const TempDir dir;
  write_file(dir / "clip", contents);
  return read_clip(dir / "clip");
}

Values random_values(std::size_t count, int bits, unsigned seed) {
  std::mt19937 random(seed);
  Values values(count);
  for (auto& value : values) value = random() >> (32 - bits);
  return values;
}

Values values_of(const std::string& bytes, int bits) {
  const auto at = [&](std::size_t i) { return static_cast<std::uint8_t>(bytes[i]); };
  Values values(bits > 8 ? bytes.size() / 2 : bytes.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = bits > 8 ? at(2 * i) | at(2 * i + 1) << 8 : at(i);
  return values;
}

std::string bytes_from(const Values& values, int bits) {
  std::string bytes;
  for (const std::uint16_t value : values) {
    bytes += static_cast<char>(value);
    if (bits > 8) bytes += static_cast<char>(value >> 8);
  }
  return bytes;
}

Values luma_of(const Values& rgb) {
  Values grey;
  for (std::size_t i = 0; i < rgb.size(); i += 3)
    grey.push_back((19595U * rgb[i] + 38470U * rgb[i + 1] + 7471U * rgb[i + 2] + 32768) >> 16);
  return grey;
}

std::string pack_high_first(const Values& values, int bits) {
  std::string bytes((values.size() * bits + 7) / 8, '\0');
  std::size_t at = 0;
  for (const std::uint16_t value : values)
    for (int bit = bits - 1; bit >= 0; --bit, ++at)
      bytes[at / 8] = static_cast<char>(bytes[at / 8] | (value >> bit & 1) << (7 - at % 8));
  return bytes;
}

std::string ffmpeg(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"ffmpeg", "-v", "error", "-y"});
  const Outcome outcome = run(arguments);
  if (outcome.status != 0) throw Error("ffmpeg failed: {}", outcome.err);
  return outcome.out;
}

std::string decoded_by_ffmpeg(const std::filesystem::path& path, const std::string& pixel_format) {
  return ffmpeg(
      {"-i", path, "-fps_mode", "passthrough", "-pix_fmt", pixel_format, "-f", "rawvideo", "-"});
}

void make_with_ffmpeg(const std::filesystem::path& path, int frames,
                      const std::vector<std::string>& options, const std::string& fps) {
  std::vector<std::string> arguments{
      "-f", "lavfi", "-i", "testsrc2=s=96x64:r=" + fps, "-frames:v", std::to_string(frames)};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.push_back(path);
  ffmpeg(arguments);
}

}  // namespace camtrig::test
