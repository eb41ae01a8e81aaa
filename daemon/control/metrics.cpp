#include "daemon/control/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <cmath>

namespace camtrig::control {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;
using Labels = std::vector<ClientMetric::Label>;

class Sheet {
 public:
  void gauge(const char* name, const char* help, Labels labels, auto value) {
    add(name, help, MetricType::Gauge, std::move(labels)).gauge.value = static_cast<double>(value);
  }

  void counter(const char* name, const char* help, Labels labels, std::int64_t value) {
    add(name, help, MetricType::Counter, std::move(labels)).counter.value =
        static_cast<double>(value);
  }

  void histogram(const char* name, const char* help, Labels labels, const Latencies& latencies) {
    auto& histogram = add(name, help, MetricType::Histogram, std::move(labels)).histogram;
    histogram.sample_sum = latencies.total_seconds;
    for (std::size_t i = 0; i < latencies.counts.size(); ++i) {
      histogram.sample_count += latencies.counts[i];
      histogram.bucket.push_back(
          {histogram.sample_count, i < Latencies::bounds.size() ? Latencies::bounds[i] : INFINITY});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  ClientMetric& add(const char* name, const char* help, MetricType type, Labels labels) {
    auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
    if (family == families_.end()) family = families_.insert(family, {name, help, type});
    return family->metric.emplace_back(ClientMetric{std::move(labels)});
  }

  std::vector<prometheus::MetricFamily> families_;
};

void add_camera(Sheet& sheet, const v1::CameraStatus& camera, const Latencies& latencies) {
  const ClientMetric::Label own{"camera", camera.name()};
  sheet.counter("camtrig_frames_total", "Frames analysed.", {own}, camera.frames());
  for (const char* cause : loss_cause_names)
    sheet.counter("camtrig_frames_lost_total", "Frames lost, by cause.", {own, {"cause", cause}},
                  camera.lost_by_cause().at(cause));
  sheet.counter("camtrig_events_total", "Events.", {own}, camera.events());
  sheet.counter("camtrig_events_unsaved_total", "Events without a recording.", {own},
                camera.unsaved_events());
  sheet.histogram("camtrig_latency_seconds", "From a frame's time to its verdict.", {own},
                  latencies);
  sheet.gauge("camtrig_ring_use_ratio", "Of the slots that recordings may hold.", {own},
              camera.ring_use());
  sheet.gauge("camtrig_recordings_unfinished", "Events being recorded or saved.", {own},
              camera.recording() + camera.saving());
  for (const char* state : state_names)
    sheet.gauge("camtrig_state", "1 for the camera's state.", {own, {"state", state}},
                camera.state() == state);
  sheet.gauge("camtrig_alarms", "How many alarms are raised.", {own}, camera.alarms_size());
  for (const std::string& alarm : camera.alarms())
    sheet.gauge("camtrig_alarm", "1 for each alarm that is raised.", {own, {"alarm", alarm}}, 1);
  for (const auto& [name, value] : camera.readings()) {
    const std::size_t dot = name.find('.');
    sheet.gauge("camtrig_reading", "The newest frame's scores and readings.",
                {own, {"rule", name.substr(0, dot)}, {"reading", name.substr(dot + 1)}}, value);
  }
}

}  // namespace

std::string metrics_text(const v1::Status& status, const Rig& rig) {
  Sheet sheet;
  for (int i = 0; i < status.cameras_size(); ++i)
    add_camera(sheet, status.cameras(i), rig.cameras().at(i).meters().latencies());
  sheet.gauge("camtrig_disk_free_bytes", "Free space in recording.dir.", {},
              status.disk_free_bytes());
  return sheet.text();
}

}  // namespace camtrig::control
