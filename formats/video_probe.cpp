#include "formats/video_probe.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>
#include <system_error>

#include "formats/clip_errors.hpp"
#include "formats/header_values.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

constexpr const char* video_formats =
    "asf,av1,avi,dhav,dirac,dnxhd,dv,flv,gif,h263,h264,hevc,ivf,jpeg_pipe,m4v,matroska,mjpeg,mlv,"
    "mov,mpeg,mpegts,mpegvideo,mpjpeg,mxf,nut,obu,ogg,rm,ser,vc1,wtv,yuv4mpegpipe";

/// ffprobe's flat output: a line of key=value, or key="value", for each fact.
class Report {
 public:
  explicit Report(const std::string& output) {
    std::istringstream lines(output);
    for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
      std::erase(value, '"');
      values_[key] = value;
    }
  }

  std::string text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second;
  }

  /// A number, or a ratio such as 30000/1001. It is 0 if unknown or absurd.
  double number(const std::string& key) const {
    const std::string value = text(key);
    const char* end = value.data() + value.size();
    double number = 0;
    double divisor = 1;
    const char* rest = std::from_chars(value.data(), end, number).ptr;
    if (*rest == '/') std::from_chars(rest + 1, end, divisor);
    return divisor > 0 && number > 0 && number / divisor < 1e15 ? number / divisor : 0;
  }

 private:
  std::map<std::string, std::string> values_;
};

const std::string stream = "streams.stream.0.";

int depth_of(const Report& report) {
  for (int i = 0;; ++i) {
    const std::string entry = fmt::format("pixel_formats.pixel_format.{}.", i);
    const std::string name = report.text(entry + "name");
    if (name.empty()) return 8;
    if (name != report.text(stream + "pix_fmt")) continue;
    // A mosaic's bits are listed as shared out among its colours.
    if (name.starts_with("bayer")) return name.ends_with('8') ? 8 : 16;
    return static_cast<int>(report.number(entry + "components.component.0.bit_depth"));
  }
}

/// The nominal rate is exact where the rate is constant; the mean one suffers from rounded times.
std::optional<double> rate_of(const Report& report) {
  const double nominal = report.number(stream + "r_frame_rate");
  const double mean = report.number(stream + "avg_frame_rate");
  return valid_rate(mean == 0 || std::abs(nominal - mean) < mean / 100 ? nominal : mean);
}

/// ffprobe guesses a rate from the first frames, which gaps mislead.
std::optional<double> our_matroska_rate(const std::filesystem::path& path) {
  const std::string head = read_text(File(path, O_RDONLY), 0, 1024);
  const std::size_t at = head.find(our_matroska_mark);
  if (at == std::string::npos) return std::nullopt;
  return valid_rate(number_in<double>(head.substr(at + our_matroska_mark.size())));
}

std::optional<std::int64_t> length_of(const Report& report, double fps) {
  const double stored = report.number(stream + "nb_frames");
  const double shown = report.number(stream + "duration") * fps;
  // An edit list may hide stored frames. Elsewhere a short duration comes from a truncated file.
  const bool has_edit_list = report.text("format.format_name").starts_with("mov");
  const double listed = has_edit_list && shown > 0 && shown < 0.99 * stored ? shown : stored;
  // A file that was written to a pipe claims more frames than it has bytes.
  if (stored > report.number("format.size")) return std::nullopt;
  for (const double frames : {listed, shown, report.number("format.duration") * fps})
    if (frames >= 0.5 && frames < 1e15) return std::llround(frames);
  return std::nullopt;
}

Report ask_ffprobe(const std::filesystem::path& path, const std::vector<std::string>& question) {
  const auto ffprobe =
      start_on_video("ffprobe", question, path, {"-select_streams", "V:0", "-of", "flat"});
  Report report(ffprobe->read_text(1 << 20));
  const bool succeeded = ffprobe->wait();
  const std::string fault = first_fault(ffprobe->messages());
  if (!succeeded && !fault.starts_with("Format not on whitelist"))
    throw not_a_clip(path, fmt::format("is damaged or of an unknown format (ffmpeg: {})", fault));
  return report;
}

/// Matroska rounds times to 1 ms, so any higher rate shows as 1,000 fps until frames are counted.
void measure_rate(const std::filesystem::path& path, VideoFacts& facts) {
  const Report report = ask_ffprobe(
      path, {"-count_packets", "-show_entries", "stream=nb_read_packets:format=duration"});
  const double frames = report.number(stream + "nb_read_packets");
  const double seconds = report.number("format.duration");
  facts.frames = std::llround(frames);
  if (seconds > 0 && frames > 1000 * seconds) facts.fps = std::round(frames / seconds);
}

}  // namespace

std::unique_ptr<ChildProcess> start_on_video(const std::string& program,
                                             const std::vector<std::string>& before,
                                             const std::filesystem::path& path,
                                             const std::vector<std::string>& after) {
  std::vector<std::string> arguments{
      program,      "-v", "repeat+error", "-protocol_whitelist", "file", "-format_whitelist",
      video_formats};
  arguments.insert(arguments.end(), before.begin(), before.end());
  arguments.insert(arguments.end(), {"-i", "file:" + path.native()});
  arguments.insert(arguments.end(), after.begin(), after.end());
  try {
    return std::make_unique<ChildProcess>(arguments);
  } catch (const std::system_error& error) {
    throw not_a_clip(path, fmt::format("may be a video, but ffmpeg cannot be started ({}): install "
                                       "it with `sudo apt install ffmpeg`",
                                       error.what()));
  }
}

std::string first_fault(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    // Many cameras put private data in their JPEG frames.
    if (line.empty() || line.find("unable to decode APP fields") != std::string::npos) continue;
    // Lines start with the speaker, "[h264 @ 0x55d0]", or with the input, "file:clip.avi:".
    while (line.starts_with('[') && line.find("] ") != std::string::npos)
      line.erase(0, line.find("] ") + 2);
    if (line.starts_with("file:") && line.rfind(": ") != std::string::npos)
      line.erase(0, line.rfind(": ") + 2);
    return line.substr(0, line.find_last_not_of(". ") + 1);
  }
  return "";
}

VideoFacts probe_video(const std::filesystem::path& path) {
  const std::string entries =
      "stream=codec_name,pix_fmt,r_frame_rate,avg_frame_rate,nb_frames,duration:"
      "format=format_name,duration,size:pixel_format=name:component=bit_depth";
  const Report report = ask_ffprobe(path, {"-read_intervals", "%+#1", "-show_entries", entries});
  if (report.text(stream + "codec_name").empty())
    throw not_a_clip(path, "is neither an image nor a video of a format that camtrig knows");

  const std::string names = report.text("format.format_name");
  const std::optional<double> ours =
      names.starts_with("matroska") ? our_matroska_rate(path) : std::nullopt;
  const std::optional<double> fps = ours ? ours : rate_of(report);
  VideoFacts facts{.container = names.substr(0, names.find(',')),
                   .codec = report.text(stream + "codec_name"),
                   .bits = depth_of(report),
                   .fps = fps,
                   .frames = length_of(report, fps.value_or(0))};
  // Bare JPEG frames have no times, and ffmpeg makes a rate up.
  if (facts.container == "mjpeg" || facts.container == "jpeg_pipe") facts.fps = std::nullopt;
  if (ours)
    facts.frames_a_tick = std::min(*ours / matroska_ticks_a_second, 1.0);
  else if (facts.container == "matroska" && fps == matroska_ticks_a_second)
    measure_rate(path, facts);
  if (facts.container == "yuv4mpegpipe")
    facts.y4m_frame_bytes =
        std::llround(ask_ffprobe(path, {"-read_intervals", "%+#1", "-show_entries", "packet=size"})
                         .number("packets.packet.0.size"));
  return facts;
}

}  // namespace camtrig
