#include "processing/host/services.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "processing/sdk/c_errors.hpp"

namespace camtrig::stage {

Services::Services(std::string input, Path output, Path scratch, ClipOpener open, Pulse& pulse)
    : input_(std::move(input)),
      output_(std::move(output)),
      scratch_(std::move(scratch)),
      open_(std::move(open)),
      pulse_(&pulse),
      host_{this, input_.c_str(), output_.c_str(), scratch_.c_str()} {
  using Host = const camtrig_host*;
  host_.open = [](Host host, const char* path, camtrig_clip* clip) {
    return error_from([&] { of(host).open(path, *clip); });
  };
  host_.read = [](Host host, const camtrig_clip* clip, void* pixels, camtrig_stamp* stamp) {
    return error_from([&] { of(host).read(*clip, pixels, *stamp); });
  };
  host_.skip_towards = [](Host /*host*/, const camtrig_clip* clip, FrameNumber number,
                          std::int64_t* skipped) {
    return error_from(
        [&] { *skipped = static_cast<FrameReader*>(clip->reader)->skip_towards(number); });
  };
  host_.close = [](Host /*host*/, const camtrig_clip* clip) {
    delete static_cast<FrameReader*>(clip->reader);
  };
  host_.progress = [](Host host, double done) {
    return error_from([&] { of(host).progress(done); });
  };
  host_.report = [](Host host, const char* key, const char* json) {
    return error_from([&] { of(host).report(key, json); });
  };
  host_.log = [](Host /*host*/, int is_warning, const char* text) {
    spdlog::log(is_warning ? spdlog::level::warn : spdlog::level::info, "{}", text);
  };
}

Json Services::reported() const {
  Json values = Json::object();
  for (const auto& [key, json] : reports_) values[key] = Json::parse(json);
  return values;
}

void Services::open(const char* path, camtrig_clip& clip) const {
  FrameReader* reader = open_(path).release();
  const ClipInfo& info = reader->info();
  clip = {.reader = reader,
          .format = info.format.c_str(),
          .width = info.layout.width,
          .height = info.layout.height,
          .bits = info.layout.bits,
          .mosaic = static_cast<int>(info.layout.mosaic),
          .has_times = info.has_times,
          .frames = info.frames.value_or(-1),
          .missing = info.missing,
          .fps = info.fps.value_or(0)};
}

void Services::read(const camtrig_clip& clip, void* pixels, camtrig_stamp& stamp) const {
  stop_if_cancelled();
  auto& reader = *static_cast<FrameReader*>(clip.reader);
  const FrameStamp next =
      reader.read({static_cast<std::byte*>(pixels), reader.info().layout.bytes()})
          .value_or(FrameStamp{.number = -1});
  stamp = {next.number, next.time.time_since_epoch().count(), next.exposure.count()};
}

void Services::progress(double done) {
  stop_if_cancelled();
  if (done >= 0) pulse_->done = std::min(done, 1.0);
}

void Services::report(const char* key, const char* json) {
  if (!Json::accept(json)) throw Error("the stage's report of {} is not JSON: {:.200}", key, json);
  const std::lock_guard lock(reports_mutex_);
  reports_.emplace_back(key, json);
}

void Services::stop_if_cancelled() const {
  if (pulse_->cancelled) throw Error("cancelled");
}

}  // namespace camtrig::stage
