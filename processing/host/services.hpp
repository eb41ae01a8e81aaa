#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "processing/host/worker.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {

using ClipOpener = std::function<std::unique_ptr<FrameReader>(const std::string& name)>;

/// The host's half of the C interface, for one run.
class Services {
 public:
  Services(std::string input, Path output, Path scratch, ClipOpener open, Pulse& pulse);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  const camtrig_host& host() const { return host_; }
  /// What the stage reported, once it has ended.
  Json reported() const;

 private:
  static Services& of(const camtrig_host* host) { return *static_cast<Services*>(host->context); }
  void open(const char* path, camtrig_clip& clip) const;
  void read(const camtrig_clip& clip, void* pixels, camtrig_stamp& stamp) const;
  void progress(double done);
  void report(const char* key, const char* json);
  void stop_if_cancelled() const;

  std::string input_;
  Path output_;
  Path scratch_;
  ClipOpener open_;
  Pulse* pulse_;
  camtrig_host host_;

  std::mutex reports_mutex_;
  std::vector<std::pair<std::string, std::string>> reports_;
};

}  // namespace camtrig::stage
