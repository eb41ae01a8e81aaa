#include "capture/aravis/device.hpp"

#include <fmt/format.h>

#include <set>

#include "capture/aravis/calls.hpp"

namespace camtrig::aravis {
namespace {

ArvCamera* camera_of(const Device& device) { return device.handle().camera.get(); }
ArvDevice* device_of(const Device& device) { return arv_camera_get_device(camera_of(device)); }

ArvGcNode* node_of(const Device& device, const std::string& feature) {
  return arv_device_get_feature(device_of(device), feature.c_str());
}

ArvGcAccessMode access_to(ArvGcNode* node) {
  return arv_gc_feature_node_get_actual_access_mode(ARV_GC_FEATURE_NODE(node));
}

/// Completes "expected ...". An enumeration also passes for a number and for text, so goes first.
std::string accepted_by(const Device& device, const std::string& feature) {
  ArvGcNode* node = node_of(device, feature);
  if (ARV_IS_GC_COMMAND(node)) return "true, which runs it";
  if (access_to(node) == ARV_GC_ACCESS_MODE_RO) return "";
  if (ARV_IS_GC_ENUMERATION(node))
    return fmt::format("one of {}", fmt::join(device.choices(feature), ", "));
  if (ARV_IS_GC_BOOLEAN(node)) return "true or false";
  if (ARV_IS_GC_INTEGER(node)) {
    ArvGcInteger* number = ARV_GC_INTEGER(node);
    const gint64 step = call(arv_gc_integer_get_inc, number);
    return fmt::format("{} to {}{}", call(arv_gc_integer_get_min, number),
                       call(arv_gc_integer_get_max, number),
                       step > 1 ? fmt::format(" in steps of {}", step) : "");
  }
  if (!ARV_IS_GC_FLOAT(node)) return "text";
  return fmt::format("{:g} to {:g}", call(arv_gc_float_get_min, ARV_GC_FLOAT(node)),
                     call(arv_gc_float_get_max, ARV_GC_FLOAT(node)));
}

/// Aravis checks a value's range only if asked. That is left off for its own writes.
template <class Function, class... Args>
void write_checked(const Device& device, Function function, Args... args) {
  GError* error = nullptr;
  arv_camera_set_range_check_policy(camera_of(device), ARV_RANGE_CHECK_POLICY_ENABLE);
  function(args..., &error);
  arv_camera_set_range_check_policy(camera_of(device), ARV_RANGE_CHECK_POLICY_DISABLE);
  check(error);
}

/// Nothing if the camera refuses.
template <class Read>
auto if_offered(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

config::Value read_value(ArvGcNode* node) {
  if (ARV_IS_GC_BOOLEAN(node)) return call(arv_gc_boolean_get_value, ARV_GC_BOOLEAN(node)) != 0;
  if (ARV_IS_GC_STRING(node)) return text_of(call(arv_gc_string_get_value, ARV_GC_STRING(node)));
  if (ARV_IS_GC_INTEGER(node)) return call(arv_gc_integer_get_value, ARV_GC_INTEGER(node));
  if (ARV_IS_GC_FLOAT(node)) return call(arv_gc_float_get_value, ARV_GC_FLOAT(node));
  return {};
}

void clear_flag(ArvDevice* /*device*/, std::atomic<bool>* flag) { *flag = false; }

}  // namespace

Device::Device(const std::string& name) : handle_(std::make_unique<Handle>(find_camera(name))) {
  g_signal_connect(device_of(*this), "control-lost", G_CALLBACK(clear_flag), &in_control_);
  if (is_gige() && !arv_gv_device_is_controller(ARV_GV_DEVICE(device_of(*this))))
    in_control_ = false;
}

Device::~Device() = default;

bool Device::in_control() const { return in_control_; }
bool Device::is_gige() const { return arv_camera_is_gv_device(camera_of(*this)) != 0; }
std::optional<int> Device::mtu() const { return handle_->mtu; }

std::string Device::description() const {
  const auto read = [this](auto function) { return text_of(function(camera_of(*this), nullptr)); };
  return fmt::format("{} {} {}", read(arv_camera_get_vendor_name), read(arv_camera_get_model_name),
                     read(arv_camera_get_device_serial_number));
}

bool Device::has(const std::string& feature) const {
  ArvGcNode* node = node_of(*this, feature);
  return ARV_IS_GC_FEATURE_NODE(node) && if_offered([own = ARV_GC_FEATURE_NODE(node)] {
                                           return call(arv_gc_feature_node_is_implemented, own) &&
                                                  call(arv_gc_feature_node_is_available, own);
                                         }).value_or(false);
}

config::Value Device::get(const std::string& feature) const {
  ArvGcNode* node = node_of(*this, feature);
  if (!has(feature) || access_to(node) == ARV_GC_ACCESS_MODE_WO) return {};
  return if_offered([node] { return read_value(node); }).value_or(config::Value{});
}

// NOLINTBEGIN(readability-make-member-function-const): they change the camera
void Device::set(const std::string& feature, const std::string& value) {
  if (!has(feature))
    throw UsageError(
        "the camera has no such feature, or not with its other settings; "
        "`camtrig cameras CAMERA` lists those it has");
  ArvGcNode* node = node_of(*this, feature);
  if (!ARV_IS_GC_COMMAND(node) && access_to(node) == ARV_GC_ACCESS_MODE_RO)
    throw UsageError("the camera does not let it be written");
  try {
    if (!ARV_IS_GC_COMMAND(node)) {
      write_checked(*this, arv_gc_feature_node_set_value_from_string, ARV_GC_FEATURE_NODE(node),
                    value.c_str());
    } else if (value == "true") {
      call(arv_gc_command_execute, ARV_GC_COMMAND(node));
    } else {
      throw UsageError("it is a command");
    }
  } catch (const UsageError& error) {
    throw UsageError("expected {} ({:.200})", accepted_by(*this, feature), error.what());
  }
}

void Device::set_fps(double fps) { call(arv_camera_set_frame_rate, camera_of(*this), fps); }

void Device::set_exposure_us(double exposure) {
  write_checked(*this, arv_camera_set_exposure_time, camera_of(*this), exposure);
}

void Device::set_gain(double gain) {
  write_checked(*this, arv_camera_set_gain, camera_of(*this), gain);
}

void Device::set_region(const Region& region) {
  write_checked(*this, arv_camera_set_region, camera_of(*this), region.x, region.y, region.width,
                region.height);
}

void Device::start() { call(arv_camera_start_acquisition, camera_of(*this)); }
void Device::stop() { call(arv_camera_stop_acquisition, camera_of(*this)); }
// NOLINTEND(readability-make-member-function-const)

std::vector<std::string> Device::choices(const std::string& feature) const {
  if (!has(feature) || !ARV_IS_GC_ENUMERATION(node_of(*this, feature))) return {};
  guint count = 0;
  const std::unique_ptr<const char*, decltype(&g_free)> names(
      call(arv_camera_dup_available_enumerations_as_strings, camera_of(*this), feature.c_str(),
           &count),
      g_free);
  return {names.get(), names.get() + count};
}

std::vector<Feature> Device::features() const {
  std::vector<Feature> found;
  std::set<std::string> seen;
  for (std::vector<std::string> waiting{"Root"}; !waiting.empty();) {
    const std::string name = waiting.back();
    waiting.pop_back();
    if (!seen.insert(name).second || !has(name)) continue;
    ArvGcNode* node = node_of(*this, name);
    if (!ARV_IS_GC_CATEGORY(node)) {
      found.push_back(
          {name, get(name), if_offered([&] { return accepted_by(*this, name); }).value_or("")});
      continue;
    }
    const auto end = std::ssize(waiting);
    for (const GSList* item = arv_gc_category_get_features(ARV_GC_CATEGORY(node)); item != nullptr;
         item = item->next)
      waiting.emplace(waiting.begin() + end, static_cast<const char*>(item->data));
  }
  return found;
}

std::optional<double> Device::fps() const {
  return if_offered([this] { return call(arv_camera_get_frame_rate, camera_of(*this)); });
}

std::optional<double> Device::true_fps() const {
  for (const char* feature :
       {"AcquisitionResultingFrameRate", "ResultingFrameRate", "ResultingFrameRateAbs"}) {
    const config::Value value = get(feature);
    if (const auto* rate = std::get_if<double>(&value); rate != nullptr && *rate > 0) return *rate;
  }
  return fps();
}

std::optional<double> Device::exposure_us() const {
  return if_offered([this] { return call(arv_camera_get_exposure_time, camera_of(*this)); });
}

std::optional<double> Device::gain() const {
  return if_offered([this] { return call(arv_camera_get_gain, camera_of(*this)); });
}

Region Device::region() const {
  Region region;
  call(arv_camera_get_region, camera_of(*this), &region.x, &region.y, &region.width,
       &region.height);
  return region;
}

std::uint32_t Device::pixel_format() const {
  return call(arv_camera_get_pixel_format, camera_of(*this));
}

std::size_t Device::payload_bytes() const { return call(arv_camera_get_payload, camera_of(*this)); }

}  // namespace camtrig::aravis
