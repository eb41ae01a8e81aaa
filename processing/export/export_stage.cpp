#include <algorithm>
#include <cmath>
#include <limits>

#include "config/value_json.hpp"
#include "formats/extension.hpp"
#include "formats/mosaic.hpp"
#include "processing/export/clip_writer.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig {
namespace {

/// The frames written so far.
struct Written {
  std::int64_t frames = 0;
  FrameStamp first;
  FrameStamp last;

  void add(const FrameStamp& stamp) {
    if (frames++ == 0) first = stamp;
    last = stamp;
  }
};

/// A Phantom file that keeps every tenth frame still states its camera's rate.
void compare_rate_with_times(const stage::Run& run, const ClipInfo& clip, const Written& written) {
  const std::chrono::duration<double> span = written.last.time - written.first.time;
  if (!clip.has_times || !clip.fps || span.count() <= 0) return;
  const double found =
      static_cast<double>(written.last.number - written.first.number) / span.count();
  if (std::abs(found / *clip.fps - 1) > 0.05)
    run.warn(fmt::format(
        "the clip states {} fps, which is kept, but its frames' times show {:.5g}: set `fps` to "
        "use that",
        *clip.fps, found));
}

class Export final : public stage::Stage {
 public:
  void declare(const config::Section& section) override {
    const auto frame = config::integer(0, std::numeric_limits<int>::max());
    section.add("first", first_, frame, "The first frame to write, counted from 0.");
    section.add("last", last_, frame, "The last frame to write. Default: the clip's last.");
    section.add("crop", crop_, config::region(), "The part to write. Default: the whole frame.");
    section.add("fps", fps_, config::number(0.001, 1e7, "frames a second"),
                "The rate at which the frames were taken, in place of the clip's rate and times.");
    section.add("play_fps", play_fps_, config::number(0.1, 240, "frames a second"),
                "How fast an .mp4 plays, or an .mkv of a clip that has no rate.");
  }

  std::vector<stage::Path> check(const stage::Path& output) const override {
    expect_writable(output);
    if (last_ && *last_ < first_)
      throw config::refusal("last", std::to_string(*last_), "use at least first = {}", first_);
    return {};
  }

  void run(const stage::Run& run) override {
    const auto reader = run.open(run.input());
    const FrameLayout& layout = reader->info().layout;
    const Region crop = crop_within(layout);
    const ClipInfo clip = part_of(reader->info(), crop);
    std::vector<std::byte> frame(layout.bytes());
    const std::byte* corner = &frame[crop.y * layout.stride + packed_bytes(layout.packing, crop.x)];
    const auto writer = open_writer(run.output(), clip, play_fps_, first_);
    reader->skip_towards(first_);

    Written written;
    FrameNumber reached = -1;
    // Stopping at `last` lets the whole frames of a truncated clip be saved.
    while (!last_ || reached < *last_) {
      const std::optional<FrameStamp> stamp = reader->read(frame);
      if (!stamp) break;
      reached = stamp->number;
      if (reached >= first_ && (!last_ || reached <= *last_)) {
        writer->write(*stamp, corner);
        written.add(*stamp);
      }
      if (clip.frames)
        run.progress(std::min(1.0, static_cast<double>(reached + 1) / (first_ + *clip.frames)));
    }
    const ClipInfo& whole = reader->info();
    if (whole.missing > 0) reached = whole.frames.value_or(0) + whole.missing - 1;
    expect_range_within(reached, written);
    writer->finish();
    compare_rate_with_times(run, clip, written);
    if (extension_of(run.output()) == ".png") run.report_preview(run.output());
    run.report("frames", written.frames);
    run.report("first", written.first.number);
    run.report("last", written.last.number);
  }

 private:
  Region crop_within(const FrameLayout& layout) const {
    const Region crop = crop_.value_or(layout.whole());
    if (intersection(crop, layout.whole()) != crop)
      throw config::refusal("crop", config::to_text(config::region().write(crop)),
                            "use a part of the {}x{} frame, as [x, y, width, height]", layout.width,
                            layout.height);
    return crop;
  }

  /// What is to be written of `clip`. Its rows stay as far apart as they are, and its count of
  /// frames includes the missing ones.
  ClipInfo part_of(ClipInfo clip, const Region& crop) const {
    clip.layout.width = crop.width;
    clip.layout.height = crop.height;
    clip.layout.mosaic = mosaic_from(clip.layout.mosaic, crop.x, crop.y);
    if (clip.frames) *clip.frames += std::exchange(clip.missing, 0);
    if (last_) clip.frames = std::min(clip.frames.value_or(*last_ + 1L), *last_ + 1L);
    if (clip.frames) clip.frames = std::max<std::int64_t>(*clip.frames - first_, 1);
    if (fps_) {
      clip.fps = fps_;
      clip.has_times = false;
    }
    return clip;
  }

  void expect_range_within(FrameNumber reached, const Written& written) const {
    for (const auto& [key, frame] : {std::pair{"first", first_}, {"last", last_.value_or(0)}})
      if (frame > reached)
        throw config::refusal(key, std::to_string(frame), "the clip has frames 0 to {}", reached);
    if (written.frames == 0)
      throw Error("frames {} to {} are all missing from the clip", first_, last_.value());
  }

  int first_ = 0;
  std::optional<int> last_;
  std::optional<Region> crop_;
  std::optional<double> fps_;
  double play_fps_ = usual_play_fps;
};

}  // namespace
}  // namespace camtrig

CAMTRIG_STAGE("Saves a clip, or a part of it, in another format", camtrig::Export())
