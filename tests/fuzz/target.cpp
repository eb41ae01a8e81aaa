#include "tests/fuzz/target.hpp"

#include <stdexcept>

#include "core/error.hpp"
#include "formats/signature.hpp"
#include "formats/video_container.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

constexpr int most_frames = 16;
/// Some codecs can make a frame of any size from a few bytes, which would only be slow.
constexpr std::size_t most_frame_bytes = 1 << 22;

void expect(bool promise, const char* broken) {
  if (!promise) throw std::logic_error(broken);
}

void read_frames(FrameReader& reader, int& frames) {
  const ClipInfo& clip = reader.info();
  expect(clip.frames > 0 && clip.frames <= INT32_MAX, "an absurd number of frames");
  expect(clip.fps.value_or(1) > 0, "a rate that is not positive");
  if (clip.layout.bytes() > most_frame_bytes) return;
  std::vector<std::byte> pixels(clip.layout.bytes());
  for (FrameNumber last = -1; frames < most_frames; ++frames) {
    const std::optional<FrameStamp> stamp = reader.read(pixels);
    if (!stamp) return expect(frames > 0, "no frame and no error");
    expect(stamp->number > std::exchange(last, stamp->number), "frames are out of order");
  }
}

}  // namespace

int parse(std::string_view input) {
  static const TempDir dir;
  if (input.empty()) return 0;
  const int parser = static_cast<unsigned char>(input[0]) % parser_count;
  std::filesystem::path file = dir / "clip";
  if (parser == photron_lines || parser == photron_xml) {
    write_file(file.replace_extension(".mraw"), std::string(48, 'a'));
    file.replace_extension(parser == photron_xml ? ".cihx" : ".cih");
  }
  write_file(file, input.substr(1));

  int frames = 0;
  try {
    if (parser == video_containers) {
      for (const char* container : {"avi", "mov", "yuv4mpegpipe", "asf", "flv", "ogg", "gif"})
        container_is_whole(file, {.container = container}, 1);
    } else if (const Opener open = parser == by_signature ? opener_for(file) : open_mraw) {
      read_frames(*open(file), frames);
    }
  } catch (const Error& error) {
    expect(std::string_view(error.what()).find("clip") != std::string_view::npos,
           "an error that does not name the file");
  }
  return frames;
}

}  // namespace camtrig::test
