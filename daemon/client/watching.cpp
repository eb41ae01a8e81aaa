#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "daemon/cli/output.hpp"
#include "daemon/client/client.hpp"
#include "daemon/client/commands.hpp"
#include "daemon/client/phrases.hpp"
#include "daemon/control/messages.hpp"
#include "daemon/counted.hpp"

namespace camtrig::cli {
namespace {

template <class Map>
std::map<std::string, typename Map::mapped_type> sorted(const Map& map) {
  return {map.begin(), map.end()};
}

std::string loss_text(const v1::CameraStatus& camera) {
  std::vector<std::string> causes;
  for (const auto& [cause, count] : sorted(camera.lost_by_cause()))
    if (count > 0) causes.push_back(fmt::format("{} {}", count, cause));
  return causes.empty() ? "0 lost"
                        : fmt::format("{} LOST ({})", camera.lost(), fmt::join(causes, ", "));
}

void print_camera(const v1::CameraStatus& camera) {
  fmt::print("{}: {}\n", camera.name(), camera.state());
  if (camera.width() > 0)
    fmt::print("  source    {}, {}x{}, {} bit, {:g} fps, on the {}\n", camera.source(),
               camera.width(), camera.height(), camera.bits(), camera.fps(),
               camera.backend() == "gpu" ? "GPU" : "CPU");
  fmt::print("  frames    {} analysed, {}\n", camera.frames(), loss_text(camera));
  fmt::print(
      "  events    {}, of which {} recording, {} saving, {} unsaved; they hold {:.0f}% of their "
      "room in the ring\n",
      camera.events(), camera.recording(), camera.saving(), camera.unsaved_events(),
      100 * camera.ring_use());
  for (const auto& [name, value] : sorted(camera.readings()))
    if (!name.ends_with(".verdict")) fmt::print("  reading   {} = {:.4g}\n", name, value);
  for (const auto& [name, reason] : sorted(camera.alarm_reasons()))
    fmt::print("  ALARM     {}: {}\n", name, reason);
}

std::string describe(const v1::Readings& readings) {
  std::string text = fmt::format("{}: frames {} to {}", readings.camera(),
                                 readings.frames().first(), readings.frames().last());
  for (const v1::Readings::Series& series : readings.series())
    if (series.has_min() && !series.name().ends_with(".verdict"))
      text += fmt::format(", {} {:.4g} to {:.4g}", series.name(), series.min(), series.max());
  return text;
}

std::string update_text(const v1::Reply& update) {
  if (update.has_event()) return cli::describe(update.event());
  if (update.has_entry()) return cli::describe(update.entry());
  if (update.has_readings()) return describe(update.readings());
  const v1::Histogram& histogram = update.histogram();
  return fmt::format("{}: frame {}, histogram {}", histogram.camera(), histogram.frame(),
                     fmt::join(histogram.counts(), " "));
}

Json update_json(const v1::Reply& update) {
  const auto typed = [](const char* type, const Json& fields) {
    Json json = {{"type", type}};
    json.update(fields);
    return json;
  };
  if (update.has_event()) return typed("event", event_json(update.event()));
  if (update.has_entry()) return typed("journal", control::message_json(update.entry()));
  if (update.has_readings()) return typed("readings", control::message_json(update.readings()));
  return typed("histogram", control::message_json(update.histogram()));
}

}  // namespace

void status(const Arguments& arguments) {
  v1::Request request;
  request.mutable_status();
  const v1::Status status = Client(arguments).ask(request, std::chrono::seconds(10)).status();
  if (arguments.json) {
    print_json(control::message_json(status));
  } else {
    for (const v1::CameraStatus& camera : status.cameras()) print_camera(camera);
    fmt::print("Recordings go to {}, where {} are free.\n", status.recording_dir(),
               config::size_text(static_cast<double>(status.disk_free_bytes())));
  }
  for (const v1::CameraStatus& camera : status.cameras())
    if (arguments.check_only && camera.alarms_size() > 0)
      throw Error("camera {} has {}: {}", camera.name(), counted(camera.alarms_size(), "alarm"),
                  fmt::join(camera.alarms(), ", "));
}

void alarms(const Arguments& arguments) {
  Client client(arguments);
  v1::Request request;
  request.mutable_journal()->set_last(arguments.last);
  request.mutable_journal()->set_since(arguments.since);
  const v1::Journal journal = client.ask(request).journal();
  if (arguments.acknowledge) {
    request.mutable_acknowledge();
    client.ask(request);
  }
  if (arguments.json) return print_json(control::message_json(journal));
  if (journal.has_earlier()) fmt::print("(There are earlier ones: see --last.)\n");
  for (const v1::JournalEntry& entry : journal.entries()) fmt::print("{}\n", cli::describe(entry));
  if (journal.entries().empty()) fmt::print("No alarm, and no camera was blind.\n");
}

void watch(const Arguments& arguments) {
  v1::Request request;
  v1::Subscribe& wanted = *request.mutable_subscribe();
  wanted.set_events(true);
  wanted.set_journal(true);
  wanted.set_readings(arguments.readings);
  wanted.set_histograms(arguments.histograms);
  wanted.set_interval_seconds(arguments.interval);
  Client client(arguments);
  client.ask(request);
  fmt::print(stderr, "Watching for events and alarms, until Ctrl-C.\n");
  while (true) {
    const v1::Reply update = client.receive(std::nullopt);
    fmt::print("{}\n", arguments.json ? json_text(update_json(update)) : update_text(update));
    flush_output();
  }
}

}  // namespace camtrig::cli
