#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "daemon/bench/card_figures.hpp"
#include "daemon/bench/output_figures.hpp"
#include "daemon/bench/pipeline_figures.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/frame_size.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {
namespace {

Json latency_json(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto percentile = [&](std::size_t percent) {
    return 1e6 * seconds.at(seconds.size() * percent / 100);
  };
  return {{"p50", percentile(50)}, {"p99", percentile(99)}};
}

Json card_json(const bench::CardFigures& card, double bytes_per_second) {
  Json resident;
  for (std::size_t i = 0; i < bench::content_names.size(); ++i)
    resident[bench::content_names[i]] = card.resident_bytes_per_second[i] / 1e9;
  return {
      {"link_gb_s", card.link_bytes_per_second / 1e9},
      {"link_share", bytes_per_second / card.link_bytes_per_second},
      {"resident_gb_s", std::ranges::min(card.resident_bytes_per_second) / 1e9},
      {"resident_gb_s_by_content", resident},
      {"overlap", {{"link_busy", card.link_busy}, {"kernels_overlapped", card.kernels_overlapped}}},
      {"cub",
       {{"fps_one_stream", card.cub.fps_one_stream},
        {"fps_four_streams", card.cub.fps_four_streams},
        {"latency_us", latency_json(card.cub.latencies)},
        {"resident_gb_s", card.cub.resident_bytes_per_second / 1e9}}}};
}

void print_figures(const Json& json) {
  const auto at = [&](const char* path) { return json.at(Json::json_pointer(path)).get<double>(); };
  fmt::print("{}x{}, {} bit, on the {}\n", at("/width"), at("/height"), at("/bits"),
             json.at("backend_description").get<std::string>());
  fmt::print(
      "  ring to verdict   {:.0f} fps ({:.1f} GB/s) after {} recordings, {:.0f} fps before\n",
      at("/fps"), at("/gb_s"), at("/recordings"), at("/fresh_fps"));
  fmt::print("  latency           p50 {:.1f} us, p99 {:.1f} us at {:.0f} fps\n",
             at("/latency_us/p50"), at("/latency_us/p99"), at("/latency_fps"));
  if (!json.contains("cub")) return;
  fmt::print("  host link         {:.1f} GB/s, of which {:.1f}% used\n", at("/link_gb_s"),
             100 * at("/link_share"));
  fmt::print("  on the card       flat {:.0f}, noise {:.0f}, scene {:.0f} GB/s\n",
             at("/resident_gb_s_by_content/flat"), at("/resident_gb_s_by_content/noise"),
             at("/resident_gb_s_by_content/scene"));
  fmt::print(
      "  CUDA events       link busy {:.1f}% of the time, and during {:.1f}% of the kernels\n",
      100 * at("/overlap/link_busy"), 100 * at("/overlap/kernels_overlapped"));
  fmt::print("  CUB's histogram   {:.0f} fps on one stream, {:.0f} on four (camtrig: {:.2f}x)\n",
             at("/cub/fps_one_stream"), at("/cub/fps_four_streams"),
             at("/fps") / at("/cub/fps_four_streams"));
  fmt::print("                    p50 {:.1f} us, p99 {:.1f} us; {:.0f} GB/s on the card\n",
             at("/cub/latency_us/p50"), at("/cub/latency_us/p99"), at("/cub/resident_gb_s"));
}

FrameLayout bench_layout(const Arguments& arguments) {
  const FrameLayout plain = layout_for(arguments.size, arguments.bits, 4096);
  if (!arguments.packed) return plain;
  if (plain.bits != 10 && plain.bits != 12) throw UsageError("--packed needs --bits 10 or 12");
  return make_layout(plain.width, plain.height, plain.bits,
                     plain.bits == 10 ? Packing::lsb10 : Packing::lsb12);
}

void bench_output(const CameraSettings& camera, const FrameLayout& layout, bool as_json) {
  const bench::OutputFigures figures = bench::measure_output(camera, layout);
  const Json latency = latency_json(figures.latencies);
  Json json = shape_json(layout, figures.fps);
  json.update({{"backend", figures.backend},
               {"events", figures.events},
               {"received", figures.latencies.size()},
               {"latency_us", latency}});
  if (as_json) return print_json(json);
  fmt::print("{}x{}, {} bit, on the {}\n", layout.width, layout.height, layout.bits,
             figures.backend_description);
  fmt::print("  ring to datagram  p50 {:.1f} us, p99 {:.1f} us at {:.0f} fps; {} of {} received\n",
             latency.at("p50").get<double>(), latency.at("p99").get<double>(), figures.fps,
             figures.latencies.size(), figures.events);
}

}  // namespace

void benchmark(const Arguments& arguments) {
  const FrameLayout layout = bench_layout(arguments);
  SettingsInput input = arguments.settings;
  input.assignments.insert(input.assignments.begin(),
                           {"rule.histogram.bins=256", "rule.motion={}"});
  const CameraSettings camera = load_camera_settings(input);
  spdlog::info("timing the pipeline with {} rules, which takes some seconds",
               std::ranges::count_if(camera.rules, &RuleSettings::enabled));
  if (arguments.benchmark == "output" && arguments.cameras > 1)
    throw UsageError("--cameras is for `bench trigger`");
  if (arguments.benchmark == "output") return bench_output(camera, layout, arguments.json);

  const bench::PipelineFigures figures = bench::measure_pipeline(camera, layout, arguments.cameras);
  const double bytes_per_second = figures.fps * static_cast<double>(layout.bytes());
  Json json = shape_json(layout, figures.fps);
  json.update({{"backend", figures.backend},
               {"backend_description", figures.backend_description},
               {"cameras", arguments.cameras},
               {"gb_s", bytes_per_second / 1e9},
               {"fresh_fps", figures.fresh_fps},
               {"recordings", figures.recordings},
               {"latency_us", latency_json(figures.latencies)},
               {"latency_fps", figures.latency_fps}});
  if (figures.backend == "gpu")
    json.update(
        card_json(bench::measure_card(camera, layout, static_cast<Slot>(figures.ring_frames)),
                  bytes_per_second));
  if (arguments.json) return print_json(json);
  print_figures(json);
}

}  // namespace camtrig::cli
