#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/schema.hpp"
#include "formats/frame_reader.hpp"
#include "processing/sdk/camtrig_stage.h"

namespace camtrig::stage {

using Path = std::filesystem::path;

/// What the host offers a running stage. Any thread may call it.
class Run {
 public:
  explicit Run(const camtrig_host& host) : host_(&host) {}

  /// For a stage that reads a format of its own.
  Path input() const { return host_->input; }
  /// The file or folder to make, under the name that the user gave but in a private folder. It and
  /// whatever is put beside it reach the user's folder once the run has succeeded.
  Path output() const { return host_->output; }
  /// A folder on the output's disk, which is removed.
  Path scratch() const { return host_->scratch; }

  /// Anything that camtrig reads, from its first frame, in bytes or words without padding. A clip
  /// may be open several times at once.
  std::unique_ptr<FrameReader> open(const Path& clip) const;

  /// `done` is from 0 to 1. Like reading a frame, these throw once the run is cancelled.
  void progress(double done) const;
  void stop_if_cancelled() const { progress(-1); }
  void log(const std::string& text) const { host_->log(host_, 0, text.c_str()); }
  void warn(const std::string& text) const { host_->log(host_, 1, text.c_str()); }

  /// Adds a value to the result.
  void report(const std::string& key, const config::Value& value) const;
  /// The arithmetic alone, and with the copies to and from a GPU. Neither counts files.
  void report_times(double compute_seconds, double with_transfers_seconds) const;
  /// A picture among the outputs that a browser can show.
  void report_preview(const Path& picture) const { report("preview", picture.string()); }

 private:
  const camtrig_host* host_;
};

/// A stage fails by throwing: UsageError for a wrong setting, else Error.
class Stage {
 public:
  virtual ~Stage() = default;

  /// A `config::path()` setting names something that the stage reads.
  virtual void declare(const config::Section& /*section*/) {}
  /// Refuses settings that cannot work together or with this output, without opening any file.
  /// Returns the other files that a run writes, each made by `beside`.
  virtual std::vector<Path> check(const Path& /*output*/) const { return {}; }
  /// For `--backend auto`: whether this input is worth the third of a second that a GPU takes to
  /// start.
  virtual bool gains_from_gpu(const Run& /*run*/) const { return true; }
  /// In a GPU module: starts the GPU and returns its name, or throws why there is none.
  virtual std::string start_gpu() { return "GPU"; }
  virtual void run(const Run& run) = 0;
  /// For `--backend both`, if the host cannot read the outputs: their largest difference.
  virtual std::optional<double> compare(const Path& /*cpu*/, const Path& /*gpu*/) const {
    return std::nullopt;
  }
};

/// "out/scan_mask.png" from "out/scan.tif" and "_mask.png".
Path beside(const Path& output, const std::string& ending);

/// Presents the library's one stage through the C interface.
const camtrig_stage* expose(const char* summary, Stage& stage);

}  // namespace camtrig::stage

/// Once in a library, outside any namespace: CAMTRIG_STAGE("What it does", MyStage(arguments))
#define CAMTRIG_STAGE(summary, ...)                   \
  const camtrig_stage* camtrig_stage_entry() {        \
    static auto instance = __VA_ARGS__;               \
    return camtrig::stage::expose(summary, instance); \
  }
