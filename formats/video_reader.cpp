#include <sstream>
#include <string_view>

#include "formats/clip_errors.hpp"
#include "formats/header_values.hpp"
#include "formats/readers.hpp"
#include "formats/video_container.hpp"
#include "formats/video_probe.hpp"

namespace camtrig {
namespace {

/// ffmpeg sends YUV4MPEG: a line with the size, which is final only once the picture is rotated,
/// and then each frame after this mark.
constexpr std::string_view frame_mark = "FRAME\n";

std::unique_ptr<ChildProcess> start_decoder(const std::filesystem::path& path, int bits) {
  // -xerror stops at the first damaged frame. -r replaces the file's times, which may repeat, and
  // passthrough then hands on every frame once.
  return start_on_video("ffmpeg", {"-nostdin", "-xerror", "-r", "1"}, path,
                        {"-map", "0:V:0", "-fps_mode", "passthrough", "-pix_fmt",
                         bits == 8 ? "gray" : fmt::format("gray{}le", bits), "-strict", "-1", "-f",
                         "yuv4mpegpipe", "pipe:1"});
}

/// Without its end.
std::string read_line(ChildProcess& program) {
  std::string line;
  for (std::string next; next = program.read_text(1), !next.empty() && next != "\n";) line += next;
  return line;
}

class VideoReader : public FrameReader {
 public:
  // Each program takes 40 ms to start, so the decoder does not wait to hear the depth.
  explicit VideoReader(std::filesystem::path path)
      : path_(std::move(path)), ffmpeg_(start_decoder(path_, 8)), facts_(probe_video(path_)) {
    if (facts_.bits > 8) ffmpeg_ = start_decoder(path_, ffmpeg_grey_depth(facts_.bits));
    if (facts_.frames_a_tick > 0)
      ticks_ = start_on_video(
          "ffprobe", {}, path_,
          {"-select_streams", "V:0", "-show_entries", "packet=pts", "-of", "csv=p=0"});
    info_ = {fmt::format("video ({} in {})", facts_.codec, facts_.container), read_layout(),
             facts_.fps, facts_.frames};
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    if (has_ended_) return std::nullopt;
    const std::string mark = ffmpeg_->read_text(frame_mark.size());
    const std::size_t bytes = info_.layout.bytes();
    if (mark == frame_mark && ffmpeg_->read(pixels.first(bytes)) == bytes)
      return FrameStamp{.number = next_number()};
    has_ended_ = true;
    expect_clean_end();
    if (!mark.empty()) fail("ffmpeg stopped inside a frame");
    return std::nullopt;
  }

 private:
  FrameNumber next_number() {
    ++frames_read_;
    ++number_;
    if (!ticks_) return number_;
    const std::string line = read_line(*ticks_);
    if (line.empty()) fail("ffprobe stopped giving their times");
    const double tick = number_in<std::uint32_t>(line);
    return number_ = std::max<FrameNumber>(number_, std::llround(tick * facts_.frames_a_tick));
  }

  FrameLayout read_layout() {
    std::istringstream words(read_line(*ffmpeg_));
    std::string signature;
    char letter = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
    if (!(words >> signature >> letter >> width >> letter >> height)) expect_clean_end();
    return layout_in(path_, width, height, ffmpeg_grey_depth(facts_.bits));
  }

  /// ffmpeg's exit status is 0 after many a fault, so its messages count too.
  void expect_clean_end() {
    const bool succeeded = ffmpeg_->wait();
    const std::string fault = first_fault(ffmpeg_->messages());
    if (!fault.empty()) fail(fmt::format("ffmpeg says \"{}\"", fault));
    if (!succeeded) fail("ffmpeg was stopped");
    if (frames_read_ == 0) fail("it has no more");
    if (!container_is_whole(path_, facts_, frames_read_)) fail("a part of the file is missing");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    std::string story = fmt::format("{} frames were read, and {}", frames_read_, cause);
    if (facts_.frames > number_ + 1) story += ", so " + missing_text(number_ + 1, *facts_.frames);
    throw damaged(path_, story);
  }

  std::filesystem::path path_;
  std::unique_ptr<ChildProcess> ffmpeg_;
  VideoFacts facts_;
  std::unique_ptr<ChildProcess> ticks_;  ///< Lists each frame's time, if gaps are kept.
  std::int64_t frames_read_ = 0;
  FrameNumber number_ = -1;  ///< Of the frame last read.
  bool has_ended_ = false;
  ClipInfo info_;
};

}  // namespace

std::unique_ptr<FrameReader> open_video(const std::filesystem::path& path) {
  return std::make_unique<VideoReader>(path);
}

}  // namespace camtrig
