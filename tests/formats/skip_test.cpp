#include <algorithm>

#include "formats/cine_writer.hpp"
#include "formats/tiff_writer.hpp"
#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

constexpr int frames = 20;
constexpr int frame_bytes = 8;

/// Each of 4x2 bytes. The recording lacks two frames in three.
void write_raw_clips(const TempDir& dir) {
  const std::string pixels = bytes_from(random_values(frames * frame_bytes, 8, 1), 8);
  const auto bytes = std::as_bytes(std::span(pixels));
  write_file(dir / "phantom.cine", Phantom{.frames = frames}.bytes());
  write_file(dir / "a.seq", Norpix{.frames = frames}.bytes());
  write_file(dir / "a.cih", Photron{.frames = frames}.cih());
  write_file(dir / "a.mraw", pixels);
  TiffWriter stack(dir / "a.tif", {4, 2});
  stack.append(bytes);
  stack.finish(fmt::format("ImageJ=1\nimages={}\n", frames));
  WriteBuffers buffers;
  CineWriter recording(dir / "ours.cine", make_layout(4, 2, 8), 10, {}, frames);
  for (int i = 0; i < frames; ++i) recording.add({{102 + 3 * i}, &bytes[i * frame_bytes]}, buffers);
  recording.append({}, buffers);
  recording.finish({100, 200});
}

TEST(Skipping, ChangesNoFrameAndNoErrorOfAWholeOrCutClip) {
  const TempDir dir;
  write_raw_clips(dir);
  for (const char* name : {"phantom.cine", "ours.cine", "a.seq", "a.mraw", "a.tif"}) {
    const std::string bytes = read_file(dir / name);
    expect_property([&] {
      const std::size_t cut = pick(0, 1) * pick<std::size_t>(1, bytes.size() / 2);
      write_file(dir / name, bytes.substr(0, bytes.size() - cut));
      const FrameNumber first = pick(0, 70);
      const Clip all = read_clip(dir / name);
      const Clip rest = read_clip(dir / name, first);
      RC_ASSERT(rest.error == all.error);
      const std::vector<FrameNumber> numbers = all.numbers();
      const auto skipped = std::ssize(numbers) - std::ssize(rest.stamps);
      const auto wanted = std::ranges::lower_bound(numbers, first) - numbers.begin();
      RC_ASSERT(skipped == wanted || skipped == wanted - 1);
      RC_ASSERT(rest.numbers() == std::vector(numbers.begin() + skipped, numbers.end()));
      RC_ASSERT(rest.values ==
                Values(all.values.begin() + skipped * frame_bytes, all.values.end()));
    });
  }
}

}  // namespace
}  // namespace camtrig::test
