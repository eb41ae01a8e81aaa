#include "tests/aravis/fake_usb_camera.hpp"

#include <arv.h>
#include <fmt/format.h>
#include <libusb.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

namespace camtrig::test {
namespace {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr std::uint8_t control_in = LIBUSB_ENDPOINT_IN | 1;
constexpr std::uint8_t stream_in = LIBUSB_ENDPOINT_IN | 2;

// Where the camera keeps its tables and features.
constexpr u64 manifest_at = 0x1000;
constexpr u64 bootstrap_at = 0x2000;
constexpr u64 streaming_at = 0x3000;
constexpr u64 acquiring_at = 0x4000;
constexpr u64 chunks_at = 0x4004;
constexpr u64 description_at = 0x5000;

/// One after another, as this little-endian machine and USB have them.
std::string packed(auto... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

template <class T>
T field_at(const std::string& bytes, std::size_t offset) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

std::string description() {
  const auto constant = [](const char* name, u64 value) {
    return fmt::format("<Integer Name='{}'><Value>{}</Value></Integer>", name, value);
  };
  const auto choice = [](const char* name, const char* entry, u64 value) {
    return fmt::format(
        "<Enumeration Name='{0}'><EnumEntry Name='{1}'><Value>{2}</Value></EnumEntry>"
        "<Value>{2}</Value></Enumeration>",
        name, entry, value);
  };
  const auto word = [](const char* name, u64 address) {
    return fmt::format(
        "<IntReg Name='{}'><Address>{}</Address><Length>4</Length><AccessMode>RW</AccessMode>"
        "<pPort>Device</pPort></IntReg>",
        name, address);
  };
  const auto command = [](const char* name, int value) {
    return fmt::format(
        "<Command Name='{}'><pValue>Acquiring</pValue><CommandValue>{}</CommandValue></Command>",
        name, value);
  };
  return fmt::format(
      "<RegisterDescription SchemaMajorVersion='1' SchemaMinorVersion='1'><Port Name='Device'/>{}"
      "<Boolean Name='ChunkEnable'><pValue>Chunks</pValue></Boolean>"
      "<Boolean Name='ChunkModeActive'><pValue>Chunks</pValue></Boolean></RegisterDescription>",
      constant("Width", 64) + constant("Height", 48) +
          constant("PayloadSize", FakeUsbCamera::frame_bytes) +
          choice("ChunkSelector", "ExposureTime", 1) +
          choice("PixelFormat", "Mono8", ARV_PIXEL_FORMAT_MONO_8) + choice("TriggerMode", "On", 1) +
          word("Acquiring", acquiring_at) + word("Chunks", chunks_at) +
          command("AcquisitionStart", 1) + command("AcquisitionStop", 0));
}

/// The camera's end of the cable.
struct Bus {
  void power_on() {
    memory.assign(description_at, '\0');
    const auto put = [this](u64 at, const std::string& bytes) {
      memory.replace(at, bytes.size(), bytes);
    };
    const std::string xml = description();
    put(description_at, xml);
    put(0x1d0, packed(manifest_at, bootstrap_at));
    put(manifest_at, packed(u64{1}, u64{0}, description_at, u64{xml.size()}));
    put(bootstrap_at + 0x14, packed(u32{1024}, u32{1024}, u32{1}, streaming_at));
    put(streaming_at + 8, packed(u64{FakeUsbCamera::frame_bytes}, u32{64}, u32{64}));
    waiting = {};
  }

  /// A read or a write of its memory.
  void obey(const std::string& command) {
    constexpr u16 read = 0x800;
    const auto kind = field_at<u16>(command, 6);
    const auto address = field_at<u64>(command, 12);
    const std::string rest = command.substr(20);
    if (kind != read) memory.replace(address, rest.size(), rest);
    const std::string answer = kind == read ? memory.substr(address, field_at<u16>(rest, 2))
                                            : packed(u16{0}, u16(rest.size()));
    packets_for(control_in)
        .push_back("U3VC" +
                   packed(u16{0}, u16(kind + 1), u16(answer.size()), field_at<u16>(command, 10)) +
                   answer);
  }

  std::deque<std::string>& packets_for(std::uint8_t endpoint) {
    return waiting.at(endpoint == stream_in ? 1 : 0);
  }

  std::mutex mutex;
  std::condition_variable changed;
  bool is_plugged_in = false;
  std::string memory;
  std::array<std::deque<std::string>, 2> waiting;
};

/// It is never destroyed, since Aravis's threads may outlast the tests.
Bus& bus() {
  static Bus& one = *new Bus;
  return one;
}

bool is_set(u64 address) {
  const std::lock_guard lock(bus().mutex);
  return field_at<u32>(bus().memory, address) != 0;
}

}  // namespace

bool FakeUsbCamera::suits_aravis() { return ARV_UV_USB_MODE_DEFAULT == ARV_UV_USB_MODE_SYNC; }

FakeUsbCamera::FakeUsbCamera() {
  const std::lock_guard lock(bus().mutex);
  bus().power_on();
  bus().is_plugged_in = true;
}

FakeUsbCamera::~FakeUsbCamera() {
  const std::lock_guard lock(bus().mutex);
  bus().is_plugged_in = false;
}

bool FakeUsbCamera::is_acquiring() { return is_set(acquiring_at); }
bool FakeUsbCamera::has_chunks_on() { return is_set(chunks_at); }

void FakeUsbCamera::send(std::uint8_t id, std::size_t bytes, std::uint16_t payload) {
  const std::lock_guard lock(bus().mutex);
  auto& packets = bus().packets_for(stream_in);
  packets.push_back("U3VL" + packed(u16{0}, u16{52}, u64{id}, u16{0}, payload, u64{1000} * (id + 1),
                                    u32{ARV_PIXEL_FORMAT_MONO_8}, u32{64}, u32{48}, u64{0},
                                    u32{0}));
  packets.emplace_back(bytes, static_cast<char>(id));
  packets.push_back("U3VT" + packed(u16{0}, u16{32}, u64{id}, u32{0}, u64{bytes}, u32{48}));
  bus().changed.notify_all();
}

}  // namespace camtrig::test

using camtrig::test::bus;

// NOLINTBEGIN(readability-*): libusb has given the names and the parameters
extern "C" {

int libusb_bulk_transfer(libusb_device_handle*, unsigned char endpoint, unsigned char* data,
                         int length, int* transferred, unsigned timeout) {
  std::unique_lock lock(bus().mutex);
  if (!bus().is_plugged_in) return LIBUSB_ERROR_NO_DEVICE;
  if ((endpoint & LIBUSB_ENDPOINT_IN) == 0) {
    bus().obey(std::string(data, data + length));
    return LIBUSB_SUCCESS;
  }
  auto& packets = bus().packets_for(endpoint);
  if (!bus().changed.wait_for(lock, std::chrono::milliseconds(timeout),
                              [&] { return !packets.empty(); }))
    return LIBUSB_ERROR_TIMEOUT;
  *transferred = static_cast<int>(packets.front().copy(reinterpret_cast<char*>(data), length));
  packets.pop_front();
  return LIBUSB_SUCCESS;
}

ssize_t libusb_get_device_list(libusb_context*, libusb_device*** list) {
  static libusb_device* only = nullptr;
  *list = &only;
  const std::lock_guard lock(bus().mutex);
  return bus().is_plugged_in ? 1 : 0;
}

int libusb_get_device_descriptor(libusb_device*, libusb_device_descriptor* device) {
  *device = {.bDeviceClass = 0xef,
             .bDeviceSubClass = 2,
             .bDeviceProtocol = 1,
             .iManufacturer = 2,
             .iProduct = 3,
             .iSerialNumber = 1};
  return LIBUSB_SUCCESS;
}

int libusb_get_config_descriptor(libusb_device*, uint8_t, libusb_config_descriptor** config) {
  static constexpr libusb_endpoint_descriptor control{.bEndpointAddress =
                                                          camtrig::test::control_in};
  static constexpr libusb_endpoint_descriptor stream{.bEndpointAddress = camtrig::test::stream_in};
  static constexpr std::array<unsigned char, 12> names_the_guid{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4};
  static constexpr std::array<libusb_interface_descriptor, 2> settings{
      {{.bInterfaceClass = 0xef,
        .bInterfaceSubClass = 5,
        .endpoint = &control,
        .extra = names_the_guid.data(),
        .extra_length = names_the_guid.size()},
       {.bInterfaceClass = 0xef,
        .bInterfaceSubClass = 5,
        .bInterfaceProtocol = 2,
        .endpoint = &stream}}};
  static constexpr libusb_interface both{settings.data(), settings.size()};
  static libusb_config_descriptor only{.bNumInterfaces = 1, .interface = &both};
  *config = &only;
  return LIBUSB_SUCCESS;
}

int libusb_get_string_descriptor_ascii(libusb_device_handle*, uint8_t index, unsigned char* text,
                                       int) {
  return static_cast<int>(fmt::format_to(text, "U{}", index) - text);
}

int libusb_init(libusb_context** context) {
  *context = reinterpret_cast<libusb_context*>(&bus());
  return LIBUSB_SUCCESS;
}

int libusb_open(libusb_device*, libusb_device_handle** handle) {
  *handle = reinterpret_cast<libusb_device_handle*>(&bus());
  return LIBUSB_SUCCESS;
}

int libusb_handle_events_timeout(libusb_context*, timeval*) {
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return LIBUSB_SUCCESS;
}

int libusb_set_auto_detach_kernel_driver(libusb_device_handle*, int) { return LIBUSB_SUCCESS; }
int libusb_claim_interface(libusb_device_handle*, int) { return LIBUSB_SUCCESS; }
int libusb_release_interface(libusb_device_handle*, int) { return LIBUSB_SUCCESS; }
int libusb_clear_halt(libusb_device_handle*, unsigned char) { return LIBUSB_SUCCESS; }
int libusb_control_transfer(libusb_device_handle*, uint8_t, uint8_t, uint16_t, uint16_t,
                            unsigned char*, uint16_t, unsigned) {
  return LIBUSB_SUCCESS;
}
int libusb_hotplug_register_callback(libusb_context*, int, int, int, int, int,
                                     libusb_hotplug_callback_fn, void*,
                                     libusb_hotplug_callback_handle*) {
  return LIBUSB_SUCCESS;
}
void libusb_hotplug_deregister_callback(libusb_context*, libusb_hotplug_callback_handle) {}
void libusb_free_config_descriptor(libusb_config_descriptor*) {}
void libusb_free_device_list(libusb_device**, int) {}
void libusb_close(libusb_device_handle*) {}
void libusb_exit(libusb_context*) {}
}
// NOLINTEND(readability-*)
