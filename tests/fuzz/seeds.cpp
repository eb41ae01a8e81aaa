#include <array>

#include "formats/cine_writer.hpp"
#include "formats/tiff_writer.hpp"
#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

const std::string pixels = bytes_from(random_values(48, 8, 1), 8);

std::string our_recording() {
  const TempDir dir;
  WriteBuffers buffers;
  CineWriter writer(dir / "a", make_layout(6, 4, 12), 1000, {}, 2);
  const std::byte* frame = std::as_bytes(std::span(pixels)).data();
  writer.append(std::array{FrameView{{0}, frame}, FrameView{{2}, frame}}, buffers);
  writer.finish();
  return read_file(dir / "a");
}

std::string tiff_stack(const std::string& notes) {
  const TempDir dir;
  TiffWriter writer(dir / "a", {4, 2, 16});
  writer.append(std::as_bytes(std::span(pixels)));
  writer.finish(notes);
  return read_file(dir / "a");
}

std::string by_ffmpeg(const std::string& name, std::vector<std::string> options) {
  const TempDir dir;
  options.insert(options.end(), {"-s", "16x8"});
  make_with_ffmpeg(dir / name, 1, options);
  return read_file(dir / name);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  const auto add = [&](char parser, const std::vector<std::string>& files) {
    for (const std::string& file : files) inputs.push_back(parser + file);
  };
  add(by_signature,
      {Phantom{.frames = 2}.bytes(), our_recording(),
       Phantom{.width = 16, .bit_count = 16, .packing = 1024, .pixels = pixels}.bytes(),
       Norpix{.version = 3, .origin = 1}.bytes(),
       Norpix{.version = 3, .pixel_bits = 48, .image_format = 200, .pixels = pixels}.bytes(),
       tiff_stack(""), tiff_stack("ImageJ=1\nimages=3\nfinterval=2\ntunit=ms\nbits=12\n"),
       by_ffmpeg("a.tif", {"-pix_fmt", "rgb48le", "-compression_algo", "lzw"}),
       by_ffmpeg("a.tif", {"-pix_fmt", "pal8"}), by_ffmpeg("a.png", {}), by_ffmpeg("a.jpg", {}),
       by_ffmpeg("a.bmp", {}), by_ffmpeg("a.ppm", {})});
  add(photron_lines, {Photron{.frames = 4, .pixel_bits = 12}.cih()});
  add(photron_xml, {Photron{.frames = 3, .pixel_bits = 16, .depth = 12}.cihx()});
  add(video_containers, {by_ffmpeg("a.avi", {}), by_ffmpeg("a.mov", {}), by_ffmpeg("a.ogv", {})});
  return inputs;
}

}  // namespace camtrig::test
