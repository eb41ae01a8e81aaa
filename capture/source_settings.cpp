#include "capture/source_settings.hpp"

#include <limits>

#include "capture/aravis/camera_source.hpp"
#include "capture/replay_source.hpp"
#include "capture/sim/named_scenes.hpp"

namespace camtrig {
namespace {

constexpr std::string_view camera_scheme = "aravis:";
constexpr std::string_view file_scheme = "file:";
constexpr std::string_view sim_scheme = "sim:";
constexpr double least_fps = 0.001;
constexpr double most_fps = 1e7;

config::Codec<std::string> source_codec() {
  const auto text = config::text();
  return {R"("aravis:CAMERA", "file:PATH" or "sim:NAME")",
          [text](const config::Entry& entry) -> std::optional<std::string> {
            std::string given = text.read(entry).value_or("");
            if (given.starts_with(sim_scheme) || given.starts_with(camera_scheme)) return given;
            if (!given.starts_with(file_scheme) || given == file_scheme) return std::nullopt;
            return std::string(file_scheme) +
                   (entry.base / given.substr(file_scheme.size())).string();
          },
          text.write};
}

}  // namespace

std::optional<std::string> SourceSettings::file() const {
  if (!source || !source->starts_with(file_scheme)) return std::nullopt;
  return source->substr(file_scheme.size());
}

std::optional<std::string> SourceSettings::camera() const {
  if (!source || !source->starts_with(camera_scheme)) return std::nullopt;
  return source->substr(camera_scheme.size());
}

void SourceSettings::declare(const config::Section& section) {
  constexpr int most = std::numeric_limits<int>::max();
  section.add("source", source, source_codec(), "Where frames come from. `serve` needs it.");
  section.add("fps", fps, config::number(least_fps, most_fps, "frames a second"),
              "The frame rate, at which `serve` also paces a file. Default: the source's own.");
  section.add("loop", loop, config::flag(), "Whether `serve` starts a file again at its end.");
  device.declare(section);

  const config::Section scene = section.under("sim");
  const auto side = config::integer(1, max_frame_side, "pixels");
  scene.add("width", sim.width, side, "Of a simulated frame. Default: 256.");
  scene.add("height", sim.height, side, "Of a simulated frame. Default: 256.");
  scene.add("bits", sim.bits, config::integer(8, 16), "Of a simulated pixel. Default: 8.");
  scene.add("frames", sim.frames, config::integer(1, most),
            "Of a simulated clip. Default: endless in `serve`, else enough for three events.");
  scene.add("seed", sim.seed, config::integer(0, most), "Chooses the simulated scene and noise.");
}

std::string source_for_input(const std::string& input) {
  const bool has_scheme = input.starts_with(sim_scheme) || input.starts_with(file_scheme);
  std::error_code unreadable;
  return has_scheme && !std::filesystem::exists(input, unreadable)
             ? input
             : std::string(file_scheme) + input;
}

std::unique_ptr<FrameReader> open_clip(const SourceSettings& settings, bool live) {
  if (const auto file = settings.file()) return open_reader(*file);
  if (settings.camera())
    throw UsageError("{} is a camera, which has no end: use `camtrig serve`", *settings.source);
  const auto& sim = settings.sim;
  return open_simulator(settings.source.value().substr(sim_scheme.size()),
                        {sim.width, sim.height, sim.bits, settings.fps, sim.frames,
                         static_cast<std::uint64_t>(sim.seed), live});
}

std::unique_ptr<Source> open_source(const SourceSettings& settings, bool live,
                                    const std::string& prefix) {
  if (!settings.source)
    throw UsageError(
        "{}source is not set: give it in a settings file, or try --set source=sim:drop", prefix);
  if (const auto camera = settings.camera())
    return aravis::open_camera({*camera, settings.fps, settings.device, prefix});
  std::unique_ptr<FrameReader> reader = open_clip(settings, live);
  const ClipInfo clip = reader->info();
  const std::string name = settings.file().value_or(*settings.source);
  const double fps = settings.fps.value_or(clip.fps.value_or(0));
  if (fps < least_fps || fps > most_fps)
    throw UsageError(
        "{} does not state its frame rate, and rules need one: give it as in --set fps=1000", name);

  const bool loops = live && settings.loop;
  ReplaySource::Rewind rewind;
  if (loops) rewind = [settings] { return open_clip(settings, true); };
  return std::make_unique<ReplaySource>(
      std::move(reader), SourceInfo{name, clip.layout, fps, clip.frames, live}, std::move(rewind));
}

}  // namespace camtrig
