#include <nlohmann/json.hpp>
#include <thread>

#include "capture/inlet.hpp"
#include "formats/frame_reader.hpp"
#include "tests/aravis/station.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using Pixels = std::vector<std::uint16_t>;
using Frames = Station;

/// A fixed texture in the lower half of the range, a little noise, and from `event` on a bright
/// square.
Pixels scene(std::int64_t frame, std::int64_t event, int bits) {
  Pixels pixels(64 * 48);
  for (std::uint32_t i = 0; i < pixels.size(); ++i) {
    const bool in_square = frame >= event && i % 64 / 8 == 3 && i / 64 / 8 == 2;
    const std::uint32_t noise = (i * 977 + frame * 131071) * 2654435761U >> 20 & 3;
    const std::uint32_t texture = i * 2654435761U >> (33 - bits);
    pixels[i] = in_square ? (1 << bits) - 1 - noise : texture + noise;
  }
  return pixels;
}

/// As GenICam and GigE Vision define each format.
void pack(const Pixels& pixels, const std::string& format, int bits, std::span<std::uint8_t> out) {
  std::ranges::fill(out, 0);
  if (format.ends_with("Packed")) {
    const int low = bits - 8;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      out[i / 2 * 3 + i % 2 * 2] = pixels[i] >> low;
      out[i / 2 * 3 + 1] |= (pixels[i] & ((1 << low) - 1)) << i % 2 * 4;
    }
    return;
  }
  const std::size_t step = format.ends_with('p') || bits == 8 ? bits : 16;
  for (std::size_t bit = 0; bit < pixels.size() * step; ++bit)
    out[bit / 8] |= (pixels[bit / step] >> bit % step & 1) << bit % 8;
}

std::vector<std::pair<FrameStamp, Pixels>> read_recording(const Event& event) {
  const auto reader = open_reader(event.path);
  const FrameLayout layout = reader->info().layout;
  std::vector<std::pair<FrameStamp, Pixels>> frames;
  std::vector<std::uint8_t> bytes(layout.bytes());
  while (const auto stamp = reader->read(std::as_writable_bytes(std::span(bytes)))) {
    Pixels pixels(layout.whole().area());
    for (std::size_t i = 0; i < pixels.size(); ++i)
      pixels[i] = layout.bits == 8 ? bytes[i] : bytes[2 * i] | bytes[2 * i + 1] << 8;
    frames.emplace_back(*stamp, std::move(pixels));
  }
  return frames;
}

class EachFormat : public Station, public testing::WithParamInterface<std::string> {};

TEST_P(EachFormat, FiresAtTheKnownFrameAndIsRecordedExactly) {
  const std::string& format = GetParam();
  const int bits = std::stoi(format.substr(format.find_first_of("18")));
  const FakeCamera& camera = plug_in(
      [=](std::int64_t frame, auto out) { pack(scene(frame, 12, bits), format, bits, out); });
  start({triggered, "features.PixelFormat=" + format, "pre=4", "post=3", "extend=false", "learn=8",
         fmt::format("rule.brightness={{above={},min_pixels=64}}", 3 << (bits - 2))});
  play(camera, 16);
  await([&] { return !events.empty(); });

  const Event& event = events.front();
  EXPECT_EQ(event.trigger.number, 12);
  EXPECT_TRUE(event.complete());
  const std::map<std::string, Mosaic> mosaics{{"no", Mosaic::none},
                                              {"RG", Mosaic::rggb},
                                              {"BG", Mosaic::bggr},
                                              {"GR", Mosaic::grbg},
                                              {"GB", Mosaic::gbrg}};
  const FrameLayout layout = open_reader(event.path)->info().layout;
  EXPECT_EQ(layout.bits, bits);
  EXPECT_EQ(layout.mosaic, mosaics.at(format.substr(format.starts_with("Mono") ? 2 : 5, 2)));
  const auto frames = read_recording(event);
  ASSERT_EQ(frames.size(), 8);
  for (const auto& [stamp, pixels] : frames) EXPECT_EQ(pixels, scene(8 + stamp.number, 12, bits));
}

Words all_formats() {
  Words names{"Mono8", "Mono16", "BayerRG8", "BayerBG8", "BayerGR8", "BayerGB8"};
  for (const auto& [name, code] : extra_pixel_formats()) names.push_back(name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Frames, EachFormat, testing::ValuesIn(all_formats()),
                         [](const auto& test) { return test.param; });

TEST_F(Frames, LostPacketsAcrossAnIdWrapAreCountedAndCauseNoEvent) {
  constexpr int event_frame = 500;
  const FakeCamera& camera = plug_in(
      [](std::int64_t frame, auto out) { pack(scene(frame, event_frame, 8), "Mono8", 8, out); });
  start({triggered, "pre=450", "post=5", "extend=false"});
  play(camera, 1);
  await_frames(1);
  camera.set_packet_loss(0.01);
  play(camera, 489);
  camera.set_packet_loss(0);
  play(camera, 20);
  await_frames(510);
  await([&] { return !events.empty(); });

  EXPECT_EQ(status().frames + status().lost(), camera.frames_sent());
  EXPECT_GT(status().lost_by_cause[static_cast<int>(LossCause::incomplete)], 5);
  EXPECT_EQ(status().events, 1);
  const Event& event = events.front();
  EXPECT_EQ(event.trigger.number, event_frame);
  EXPECT_FALSE(event.complete());
  const auto frames = read_recording(event);
  std::int64_t missing = 0;
  for (const FrameRange& range : event.missing) missing += range.count();
  EXPECT_EQ(std::ssize(frames) + missing, event.frames.count());
  const FrameNumber first = event.frames.last - frames.back().first.number;
  for (const auto& [stamp, pixels] : frames)
    ASSERT_EQ(pixels, scene(first + stamp.number, event_frame, 8));
}

TEST_F(Frames, OneThatEndsEarlyOrNeverComesKeepsItsNumber) {
  const FakeCamera& camera = plug_in();
  start({triggered, "rule.brightness={below=255,min_pixels=1}", "post=5", "extend=false"});
  await_start(camera);
  camera.send({65533, 1000, width * height});
  camera.send({65534, 2000, 1364});
  camera.send({2, 5000, width * height});
  camera.send({3, 6000, width * height});
  await([&] { return !events.empty(); });
  EXPECT_THAT(events.front().missing, testing::ElementsAre(FrameRange{1, 3}));
  EXPECT_EQ(status().lost_by_cause[static_cast<int>(LossCause::incomplete)], 1);
  EXPECT_EQ(status().lost_by_cause[static_cast<int>(LossCause::source)], 2);
}

// Aravis answers such a packet with a buffer that still claims to hold its last frame.
TEST_F(Frames, APacketOfAnotherKindIsNoFrame) {
  const FakeCamera& camera = plug_in();
  start({triggered, "pre=2", "post=2", "ring=40"});
  await_start(camera);
  for (std::uint16_t id = 1; id <= 200; ++id) {
    camera.send({.id = id, .is_video = true});
    camera.send({id, id, width * height});
    await_frames(id);
  }
  EXPECT_EQ(status().frames, 200);
  EXPECT_EQ(status().lost(), 0);
}

TEST_F(Frames, APacketThatIsResentLongAfterItsFrameCountsForNothing) {
  const FakeCamera& camera = plug_in();
  start({triggered});
  await_start(camera);
  camera.send({500, 1000, width * height});
  camera.send({300, 500, 100});
  camera.send({501, 2000, width * height});
  await([&] { return status().frames == 2; });
  EXPECT_EQ(status().lost(), 0);
}

TEST_F(Frames, ThoseThatFindTheRingFullAreCountedAndOverwriteNone) {
  const FakeCamera& camera =
      plug_in([](std::int64_t frame, auto out) { std::ranges::fill(out, frame); });
  const SettingsInput input{
      .assignments = {"source=aravis:127.0.0.1", "sensor_region=[0,0,8,8]", triggered}};
  const auto source = open_source(load_camera_settings(input).source, true, "");
  Ring ring(source->info().layout, 4);
  Inlet inlet(ring);
  const std::jthread capture([&](const std::stop_token& stop) {
    const std::stop_callback end(stop, [&] { ring.stop_wanted = true; });
    source->run(inlet);
  });
  const auto& dropped = ring.lost[static_cast<int>(LossCause::ring_full)];
  for (int frame = 0; frame < 7; ++frame) camera.trigger();
  await([&] { return dropped == 3; });
  for (Slot slot = 0; slot < 4; ++slot)
    EXPECT_EQ(ring.arena[slot][63], static_cast<std::byte>(slot));

  ring.filled.consume_all([&](Slot slot) { ring.freed.push(slot); });
  camera.trigger();
  await([&] { return ring.filled.read_available() == 1; });
  EXPECT_EQ(ring.stamp(ring.filled.front()).number, 7);
  EXPECT_EQ(ring.arena[ring.filled.front()][63], std::byte{7});
}

TEST_F(Frames, CarryTheirChunksExposureAndTheCamerasTime) {
  const FakeCamera& camera = plug_in();
  start({triggered, "features.ChunkModeActive=true", "rule.brightness={below=255,min_pixels=1}",
         "post=2", "extend=false"});
  await_start(camera);
  const UtcTime before = std::chrono::system_clock::now();
  for (std::uint16_t id = 1; id <= 3; ++id)
    camera.send({id, id * 1000ULL, width * height, id * 12.5F});
  await([&] { return !events.empty(); });

  const auto frames = read_recording(events.front());
  ASSERT_EQ(frames.size(), 3);
  EXPECT_GE(frames[0].first.time, before - 1us);
  EXPECT_LE(frames[0].first.time, std::chrono::system_clock::now());
  for (const auto& [stamp, pixels] : frames) {
    EXPECT_EQ(stamp.exposure, (stamp.number + 1) * 12500ns);
    EXPECT_EQ(pixels, Pixels(width * height, 16));
  }
  const auto sidecar = nlohmann::json::parse(
      read_file(std::filesystem::path(events.front().path).replace_extension(".json")));
  EXPECT_EQ(sidecar.at("clock"), "camera");
  EXPECT_EQ(sidecar.at("camera_time_ns"), 1000);
}

}  // namespace
}  // namespace camtrig::test
