#include "capture/aravis/connection.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <thread>

#include "capture/aravis/pixel_formats.hpp"
#include "config/value_json.hpp"

namespace camtrig::aravis {
namespace {

using config::Value;

constexpr const char* packet_size = "GevSCPSPacketSize";

/// Puts the key and the value in front of the camera's refusal.
template <class Write>
void apply(const std::string& key, const std::string& value, Write write) {
  try {
    write();
  } catch (const UsageError& error) {
    throw config::refusal(key, value, "{}", error.what());
  }
}

/// Does what camtrig would like but can do without. False if the camera refuses.
bool offer(Device& device, const std::string& feature, const std::string& value) {
  return is_accepted([&] { device.set(feature, value); });
}

std::int64_t integer_or_zero(const Value& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  return number == nullptr ? 0 : *number;
}

bool is_near(double a, double b) { return std::abs(a - b) <= 0.01 * std::abs(b); }

}  // namespace

Connection::Connection(Request request) : request_(std::move(request)), device_(request_.name) {
  info_.description = device_.description();
  if (!device_.in_control())
    throw Error("{} is held by another program: close that one", info_.description);
  set_defaults();
  restorer_.emplace(device_, request_);
  apply_settings();
  fit_packets();
  info_.layout = read_layout();
  stream_.emplace(device_, info_.layout, request_.settings.packet_socket);
  read_back();
  if (device_.is_gige()) check_socket_buffer();
}

Connection::~Connection() {
  try {
    device_.stop();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a camera that is gone sends nothing
  }
}

void Connection::set_defaults() {
  // A program that crashed may have left it running, which locks its size.
  is_accepted([this] { device_.stop(); });
  offer(device_, "AcquisitionMode", "Continuous");
  // Over USB, Aravis drops each frame whose chunks are shorter than the most that was announced.
  if (device_.is_gige() && offer(device_, "ChunkModeActive", "true") &&
      !(offer(device_, "ChunkSelector", "ExposureTime") && offer(device_, "ChunkEnable", "true")))
    offer(device_, "ChunkModeActive", "false");
  if (request_.settings.ptp && !offer(device_, "PtpEnable", "true"))
    offer(device_, "GevIEEE1588", "true");
}

void Connection::apply_settings() {
  const DeviceSettings& settings = request_.settings;
  const std::string& prefix = request_.prefix;
  const std::optional<double> fps = request_.fps;
  const auto set_number = [this](const char* key, std::optional<double> value, auto setter) {
    if (value)
      apply(request_.prefix + key, fmt::format("{:g}", *value), [&] { (device_.*setter)(*value); });
  };
  // The rate goes first, since setting it turns triggers off. A camera without one is taken at the
  // user's word.
  const bool has_rate = device_.fps().has_value() || device_.has("AcquisitionFrameRateEnable");
  if (has_rate) set_number("fps", fps, &Device::set_fps);
  // It also moves the selector, and a TriggerMode without one is meant for frames.
  offer(device_, "TriggerSelector", "FrameStart");
  for (const FeatureSetting& feature : settings.features) {
    restorer_->remember(feature);
    apply(prefix + "features." + feature.key, feature.value,
          [&] { device_.set(feature.feature(), feature.value); });
  }
  if (const auto& region = settings.sensor_region)
    apply(prefix + "sensor_region", config::to_text(config::region().write(*region)),
          [&] { device_.set_region(*region); });
  set_number("exposure_us", settings.exposure_us, &Device::set_exposure_us);
  set_number("gain", settings.gain, &Device::set_gain);
  // The rate was clamped to what the earlier size and exposure allowed.
  triggered_ = find_trigger();
  if (has_rate && !triggered_) set_number("fps", fps, &Device::set_fps);
  if (const auto& output = settings.pulse_output)
    apply(prefix + "pulse_output", *output, [&] {
      device_.set("UserOutputSelector", *output);
      device_.set("UserOutputValue", "false");
    });
}

bool Connection::find_trigger() {
  const auto is_on = [this] { return device_.get("TriggerMode") == Value("On"); };
  bool found = is_on();
  for (const std::string& trigger : device_.choices("TriggerSelector"))
    found = found || (offer(device_, "TriggerSelector", trigger) && is_on());
  return found;
}

/// Larger packets would be dropped on the way, and every frame with them.
void Connection::fit_packets() {
  const std::int64_t size = integer_or_zero(device_.get(packet_size));
  const std::optional<int> mtu = device_.mtu();
  if (!mtu || size <= *mtu) return;
  const std::string fitting = std::to_string(*mtu / 16 * 16);
  apply(packet_size, fitting, [&] { device_.set(packet_size, fitting); });
  info_.caveats.push_back(fmt::format(
      "packets of {} bytes do not fit the network's MTU of {}, so they are now {}: raise the MTU",
      size, *mtu, fitting));
}

FrameLayout Connection::read_layout() const {
  const std::string name = config::to_text(device_.get("PixelFormat"));
  const std::string key = request_.prefix + "features.PixelFormat";
  const std::optional<PixelFormat> format = pixel_format(device_.pixel_format());
  if (!format)
    throw config::refusal(key, name, "camtrig takes {}; the camera offers {}",
                          accepted_pixel_formats, fmt::join(device_.choices("PixelFormat"), ", "));
  const Region region = device_.region();
  if (const int group = pixels_per_group(format->packing); region.width % group != 0)
    throw config::refusal(key, name, "it needs a width that is a multiple of {}, not {}", group,
                          region.width);
  FrameLayout layout = make_layout(region.width, region.height, format->bits, format->packing);
  layout.mosaic = format->mosaic;
  layout.stride = std::max<std::size_t>(layout.stride, integer_or_zero(device_.get("LinePitch")));
  layout.trailer = std::max(device_.payload_bytes(), layout.bytes()) - layout.bytes();
  return layout;
}

void Connection::read_back() {
  const DeviceSettings& settings = request_.settings;
  const std::optional<double> fps = request_.fps;
  config::Values values{{"description", info_.description}, {"triggered", triggered_}};
  const auto compare = [&](const char* key, std::optional<double> asked,
                           std::optional<double> found) {
    if (found) values[key] = *found;
    if (asked && found && !is_near(*found, *asked))
      info_.caveats.push_back(
          fmt::format("{} = {:g}, but the camera gives {:g}", key, *asked, *found));
    return found;
  };
  // A triggered camera's rate is that of its trigger, which only the user knows.
  info_.fps =
      compare("fps", fps, triggered_ && fps ? fps : device_.true_fps()).value_or(fps.value_or(0));
  if (!(info_.fps > 0))
    throw UsageError("{} does not state its frame rate, and rules need one: set {}fps",
                     info_.description, request_.prefix);
  compare("gain", settings.gain, device_.gain());
  const std::chrono::duration<double, std::micro> exposure(
      compare("exposure_us", settings.exposure_us, device_.exposure_us()).value_or(0));
  if (!device_.has("ExposureAuto") || device_.get("ExposureAuto") == Value("Off"))
    exposure_ = std::chrono::round<std::chrono::nanoseconds>(exposure);
  region_ = device_.region();
  values["sensor_region"] = config::region().write(region_);

  offer(device_, "TriggerSelector", "FrameStart");
  for (const FeatureSetting& feature : settings.features) {
    // The features that follow a selector are read under it, as they were written.
    if (feature.feature().ends_with("Selector")) offer(device_, feature.feature(), feature.value);
    values[feature.key] = device_.get(feature.feature());
  }
  if (settings.pulse_output) device_.set("UserOutputSelector", *settings.pulse_output);
  for (const char* feature :
       {"PixelFormat", packet_size, "ChunkModeActive", "PtpEnable", "GevIEEE1588"})
    if (device_.has(feature)) values[feature] = device_.get(feature);
  info_.device = std::make_shared<const config::Values>(std::move(values));
}

void Connection::check_socket_buffer() {
  constexpr std::int64_t least = 4 << 20;
  std::int64_t most = 0;
  if (std::ifstream("/proc/sys/net/core/rmem_max") >> most && most < least)
    info_.caveats.push_back(fmt::format(
        "socket buffers of {} bytes lose large frames: run `sysctl -w net.core.rmem_max={}`", most,
        Stream::socket_buffer_bytes));
}

Request Connection::request_for_same_frames() const {
  Request same = request_;
  if (!triggered_ && !same.fps) same.fps = info_.fps;
  if (!same.settings.sensor_region) same.settings.sensor_region = region_;
  if (const auto* format = std::get_if<std::string>(&info_.device->at("PixelFormat")))
    same.settings.features.push_back({"PixelFormat", *format});
  return same;
}

void Connection::pulse_output() {
  if (!request_.settings.pulse_output) return;
  device_.set("UserOutputValue", "true");
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  device_.set("UserOutputValue", "false");
}

bool Connection::follows_ptp() {
  for (const char* latch : {"PtpDataSetLatch", "GevIEEE1588DataSetLatch"})
    if (device_.has(latch)) offer(device_, latch, "true");
  return device_.get("PtpStatus") == Value("Slave") ||
         device_.get("GevIEEE1588Status") == Value("Slave");
}

}  // namespace camtrig::aravis
