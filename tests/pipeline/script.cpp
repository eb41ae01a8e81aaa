#include "script.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "capture/inlet.hpp"

namespace camtrig::test {
namespace {

class ScriptedSource final : public Source {
 public:
  explicit ScriptedSource(const Script& script)
      : script_(script), info_{"script", script.layout, script.fps, std::nullopt, script.live} {}

  const SourceInfo& info() const override { return info_; }

  void run(Inlet& inlet) override {
    for (FrameNumber frame = 0; frame <= script_.frames; ++frame) {
      if (script_.before) script_.before(frame);
      if (frame == script_.frames || inlet.stop_wanted()) return;
      const FrameStamp stamp{frame, UtcTime(frame * script_.period)};
      if (script_.lost.contains(frame)) {
        inlet.drop(stamp, LossCause::source);
      } else if (const auto slot = inlet.take_slot(std::chrono::steady_clock::time_point::max())) {
        std::ranges::copy(script_.picture(frame), inlet.pixels(*slot));
        inlet.publish(*slot, stamp);
      }
    }
  }

 private:
  const Script& script_;
  SourceInfo info_;
};

class DiskDraft final : public Archive::Draft {
 public:
  DiskDraft(Disk& disk, FrameNumber event, std::size_t frame_bytes)
      : disk_(disk), event_(event), frame_bytes_(frame_bytes) {}

  void append(std::span<const FrameView> views) override {
    disk_.stalled.wait(true);
    if (disk_.failing.contains(event_)) throw Error("the disk is full");
    for (const FrameView& view : views)
      disk_.recordings[event_][view.stamp.number].assign(view.pixels, view.pixels + frame_bytes_);
  }
  void finish(Event& event) override { event.path = std::to_string(event_); }

 private:
  Disk& disk_;
  FrameNumber event_;
  std::size_t frame_bytes_;
};

class DiskArchive final : public Archive {
 public:
  DiskArchive(Disk& disk, std::size_t frame_bytes) : disk_(disk), frame_bytes_(frame_bytes) {}
  std::unique_ptr<Draft> begin(const Event& event) override {
    return std::make_unique<DiskDraft>(disk_, event.trigger.number, frame_bytes_);
  }

 private:
  Disk& disk_;
  std::size_t frame_bytes_;
};

}  // namespace

std::vector<std::byte> Script::picture(FrameNumber frame) const {
  std::vector<std::byte> pixels(layout.bytes(), std::byte{20});
  if (paint) {
    paint(frame, pixels);
    return pixels;
  }
  pixels.front() = std::byte(frame % 100);
  pixels.back() = std::byte(frame / 100 % 100);
  if (bright.contains(frame)) pixels[pixels.size() / 2] = std::byte{250};
  return pixels;
}

std::unique_ptr<Source> play(const Script& script) {
  return std::make_unique<ScriptedSource>(script);
}

config::Amount frames(std::int64_t count) { return {static_cast<double>(count)}; }

CameraSettings spark_camera(int pre, int post, bool extend) {
  return {.pre = frames(pre),
          .post = frames(post),
          .extend = extend,
          .backend = {.choice = BackendSettings::Choice::cpu},
          .rules = {{"spark", BrightnessSettings{.above = 200}}}};
}

void Disk::resume() {
  stalled = false;
  stalled.notify_all();
}

std::unique_ptr<Archive> Disk::archive(const FrameLayout& layout) {
  return std::make_unique<DiskArchive>(*this, layout.bytes());
}

std::vector<FrameNumber> Story::event_frames() const {
  std::vector<FrameNumber> numbers;
  numbers.reserve(events.size());
  for (const Event& event : events) numbers.push_back(event.trigger.number);
  return numbers;
}

Story follow(Pipeline& pipeline) {
  Story story;
  pipeline.start();
  while (story.states.empty() || !is_final(story.states.back().state)) {
    for (const Notice& notice : pipeline.take_notices(std::chrono::seconds(1))) {
      if (const auto* event = std::get_if<Event>(&notice)) story.events.push_back(*event);
      if (const auto* outage = std::get_if<Outage>(&notice)) story.outages.push_back(*outage);
      if (const auto* alarm = std::get_if<Alarm>(&notice)) story.alarms.push_back(*alarm);
      if (const auto* state = std::get_if<StateChange>(&notice)) story.states.push_back(*state);
    }
  }
  std::ranges::sort(story.events, {}, [](const Event& event) { return event.trigger.number; });
  story.status = pipeline.status();
  return story;
}

Story follow(const CameraSettings& camera, const Script& script, Disk* disk) {
  Pipeline pipeline(camera, play(script),
                    {disk != nullptr ? disk->archive(script.layout) : nullptr});
  return follow(pipeline);
}

FrameObserver keep_readings(Readings& readings) {
  return [&readings](const FrameReport& frame) {
    auto& row = readings.emplace_back();
    for (std::size_t i = 0; i < frame.rules[0].reading_names.size(); ++i)
      if (const auto value = frame.verdicts[0].readings[i].value)
        row[frame.rules[0].reading_names[i]] = *value;
  };
}

void paint_with(Script& script, std::function<double(FrameNumber, int, int)> level) {
  script.paint = [layout = script.layout, level = std::move(level)](FrameNumber frame,
                                                                    std::span<std::byte> pixels) {
    const std::size_t size = packed_bytes(layout.packing, 1);
    for (int y = 0; y < layout.height; ++y) {
      for (int x = 0; x < layout.width; ++x) {
        const long stored =
            std::clamp<long>(std::lround(level(frame, x, y)), 0, layout.full_scale());
        std::memcpy(&pixels[y * layout.stride + x * size], &stored, size);
      }
    }
  };
}

bool is_recorded_exactly(const Event& event, const Script& script, const Disk& disk) {
  std::map<FrameNumber, std::vector<std::byte>> listed;
  for (FrameNumber frame = event.frames.first; frame <= event.frames.last; ++frame)
    listed[frame] = script.picture(frame);
  for (const FrameRange& gap : event.missing)
    listed.erase(listed.find(gap.first), listed.upper_bound(gap.last));
  const auto written = disk.recordings.find(event.trigger.number);
  return written != disk.recordings.end() && written->second == listed;
}

}  // namespace camtrig::test
