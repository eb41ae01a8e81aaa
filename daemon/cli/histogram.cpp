#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "capture/replay_source.hpp"
#include "daemon/cli/clip_run.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {
namespace {

/// The counts with commas between them, kept in `room`. On small frames, fmt::join would take
/// several times as long as the counting.
std::string_view list_of(std::span<const std::uint32_t> counts, std::string& room) {
  constexpr std::size_t most_digits = 10;
  room.resize(counts.size() * (most_digits + 1));
  char* end = room.data();
  for (const std::uint32_t count : counts) {
    end = std::to_chars(end, end + most_digits, count).ptr;
    *end++ = ',';
  }
  return {room.data(), end - 1};
}

}  // namespace

// Frames are printed as they come, so that a clip of any length takes the same memory.
void histogram(const Arguments& arguments) {
  const CameraSettings camera = load_clip_settings(arguments.settings, arguments.input);
  std::unique_ptr<FrameReader> reader = open_clip(camera.source, false);
  const ClipInfo clip = reader->info();
  if (arguments.bins < 1 || arguments.bins > 1 << clip.layout.bits)
    throw UsageError("--bins {}: {}-bit pixels have {} levels, so use 1 to that", arguments.bins,
                     clip.layout.bits, 1 << clip.layout.bits);

  // The rule is there for what it measures. Nothing here depends on time, so any rate will do.
  const CameraSettings counting{
      .backend = camera.backend,
      .rules = {{"histogram", HistogramSettings{.bins = arguments.bins}}}};
  const SourceInfo source{.description = arguments.input,
                          .layout = clip.layout,
                          .fps = 1000,
                          .frames = clip.frames,
                          .live = false};
  const char* separator = "";
  std::string room;
  const auto print_frame = [&](const FrameReport& frame) {
    const std::string_view counts = list_of(frame.verdicts[0].report, room);
    if (arguments.json)
      fmt::print("{}[{}]", std::exchange(separator, ","), counts);
    else
      fmt::print("{},{}\n", frame.stamp.number, counts);
  };
  Pipeline pipeline(counting, std::make_unique<ReplaySource>(std::move(reader), source),
                    {.observer = print_frame, .observe_sums = true});
  spdlog::info("counting on the {}", pipeline.facts().backend_description);

  if (arguments.json) {
    fmt::print(R"({{"histograms":[)");
  } else {
    // A column is titled with the lowest level in its bin.
    fmt::print("frame");
    for (std::int64_t bin = 0; bin < arguments.bins; ++bin)
      fmt::print(",{}", ((bin << clip.layout.bits) + arguments.bins - 1) / arguments.bins);
    fmt::print("\n");
  }
  const std::string error = run_to_end(pipeline, isatty(STDOUT_FILENO) == 0).error;
  if (arguments.json) {
    Json rest = shape_json(clip.layout, clip.fps);
    rest.update({{"frames", pipeline.status().frames},
                 {"bins", arguments.bins},
                 {"backend", pipeline.facts().backend}});
    if (!error.empty()) rest["error"] = error;
    fmt::print("],{}\n", json_text(rest).substr(1));
  }
  if (!error.empty()) throw Error("{}", error);
}

}  // namespace camtrig::cli
