#include "config/value_json.hpp"
#include "processing/sdk/c_errors.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {
namespace {

class HostedReader : public FrameReader {
 public:
  HostedReader(const camtrig_host* host, const Path& path) : host_(host) {
    throw_if(host_->open(host_, path.c_str(), &clip_));
    info_ = {.format = clip_.format,
             .layout = make_layout(clip_.width, clip_.height, clip_.bits),
             .has_times = clip_.has_times != 0,
             .missing = clip_.missing};
    info_.layout.mosaic = static_cast<Mosaic>(clip_.mosaic);
    if (clip_.fps > 0) info_.fps = clip_.fps;
    if (clip_.frames >= 0) info_.frames = clip_.frames;
  }
  HostedReader(const HostedReader&) = delete;
  HostedReader& operator=(const HostedReader&) = delete;
  ~HostedReader() override { host_->close(host_, &clip_); }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    using std::chrono::nanoseconds;
    if (pixels.size() < info_.layout.bytes())
      throw Error("the stage gave {} bytes for a frame of {}", pixels.size(), info_.layout.bytes());
    camtrig_stamp stamp{};
    throw_if(host_->read(host_, &clip_, pixels.data(), &stamp));
    if (stamp.number < 0) return std::nullopt;
    return FrameStamp{stamp.number, UtcTime(nanoseconds(stamp.utc_ns)),
                      nanoseconds(stamp.exposure_ns)};
  }

  std::int64_t skip_towards(FrameNumber number) override {
    std::int64_t skipped = 0;
    throw_if(host_->skip_towards(host_, &clip_, number, &skipped));
    return skipped;
  }

 private:
  const camtrig_host* host_;
  camtrig_clip clip_{};
  ClipInfo info_;
};

}  // namespace

std::unique_ptr<FrameReader> Run::open(const Path& clip) const {
  return std::make_unique<HostedReader>(host_, clip);
}

void Run::progress(double done) const { throw_if(host_->progress(host_, done)); }

void Run::report(const std::string& key, const config::Value& value) const {
  throw_if(host_->report(host_, key.c_str(), config::to_text(value).c_str()));
}

void Run::report_times(double compute_seconds, double with_transfers_seconds) const {
  report("compute_seconds", compute_seconds);
  report("with_transfers_seconds", with_transfers_seconds);
}

Path beside(const Path& output, const std::string& ending) {
  if (!output.has_filename()) return output.parent_path() += ending;
  return Path(output).replace_extension() += ending;
}

}  // namespace camtrig::stage
