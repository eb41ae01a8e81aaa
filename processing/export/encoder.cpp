#include "processing/export/encoder.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <system_error>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/video_probe.hpp"

namespace camtrig {
namespace {

// Frames go to ffmpeg as IVF, the simplest container that gives each its time.
struct StreamHead {
  std::array<char, 4> mark{'D', 'K', 'I', 'F'};
  std::uint16_t version = 0;
  std::uint16_t size = 32;
  std::array<char, 4> pixel_format{};
  std::uint16_t width = 0;
  std::uint16_t height = 0;
  std::uint32_t ticks = 0;  ///< So many in `seconds`.
  std::uint32_t seconds = 0;
  std::uint64_t unknown_length = 0;
};
static_assert(sizeof(StreamHead) == StreamHead{}.size);

StreamHead head_for(const FrameLayout& layout, double fps) {
  // This divisor makes decimal rates and television's, such as 30000/1001, exact.
  constexpr std::int64_t seconds = 1'001'000;
  const std::int64_t ticks = std::llround(fps * seconds);
  const std::int64_t common = std::gcd(ticks, seconds);
  const std::array deep_grey{'Y', '1', '\0', static_cast<char>(ffmpeg_grey_depth(layout.bits))};
  return {.pixel_format = layout.bits == 8 ? std::array{'Y', '8', '0', '0'} : deep_grey,
          .width = static_cast<std::uint16_t>(layout.width),
          .height = static_cast<std::uint16_t>(layout.height),
          .ticks = static_cast<std::uint32_t>(ticks / common),
          .seconds = static_cast<std::uint32_t>(seconds / common)};
}

}  // namespace

Encoder::Encoder(std::filesystem::path path, const FrameLayout& layout, double fps,
                 const std::vector<std::string>& options)
    : path_(std::move(path)) {
  const StreamHead head = head_for(layout, fps);
  std::vector<std::string> arguments{"ffmpeg", "-v",   "error",    "-xerror", "-n",    "-f",
                                     "ivf",    "-c:v", "rawvideo", "-i",      "pipe:0"};
  arguments.insert(arguments.end(), {"-fps_mode", "passthrough", "-enc_time_base",
                                     fmt::format("{}/{}", head.seconds, head.ticks)});
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.push_back("file:" + path_.native());
  try {
    ffmpeg_.emplace(arguments, ChildOptions{.takes_input = true});
  } catch (const std::system_error& error) {
    throw Error("video needs ffmpeg ({}): install it with `sudo apt install ffmpeg`", error.what());
  }
  send(bytes_of(head));
}

void Encoder::write(std::int64_t tick, std::span<const std::byte> pixels) {
  send(bytes_of(static_cast<std::uint32_t>(pixels.size())));
  send(bytes_of(tick));
  send(pixels);
}

/// ffmpeg's exit status can be 0 though the disk was full, so its messages count too.
void Encoder::finish() {
  if (!ffmpeg_->wait() || !ffmpeg_->messages().empty()) fail();
}

void Encoder::send(std::span<const std::byte> bytes) {
  if (!ffmpeg_->write(bytes)) fail();
}

void Encoder::fail() {
  ffmpeg_->wait();
  const std::string fault = first_fault(ffmpeg_->messages());
  throw Error("cannot write {}: ffmpeg {}", path_.native(),
              fault.empty() ? ffmpeg_->ending() : fmt::format("says \"{}\"", fault));
}

}  // namespace camtrig
