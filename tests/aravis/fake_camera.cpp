#include "tests/aravis/fake_camera.hpp"

#include <arv.h>

#include <atomic>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <thread>

#include "core/error.hpp"
#include "tests/aravis/private_network.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

template <class Object>
auto own(Object* object) {
  return std::unique_ptr<Object, decltype(&g_object_unref)>(object, g_object_unref);
}

std::string entry(const std::string& name, std::uint32_t value) {
  return fmt::format("<EnumEntry Name='{}'><Value>{}</Value></EnumEntry>", name, value);
}

std::string feature(const char* kind, const char* name, std::uint32_t address,
                    const std::string& entries = "") {
  return fmt::format(
      "<{0} Name='{1}'>{3}<pValue>{1}Register</pValue></{0}><IntReg Name='{1}Register'>"
      "<Address>{2}</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort>"
      "<Endianess>BigEndian</Endianess></IntReg>",
      kind, name, address, entries);
}

/// Aravis's description of its camera, with ours added.
std::string description() {
  const auto plain = own(arv_fake_camera_new("0"));
  std::size_t size = 0;
  const char* text = arv_fake_camera_get_genicam_xml(plain.get(), &size);
  std::string xml(text, size);
  const auto insert_before = [&](const std::string& mark, const std::string& more) {
    boost::replace_first(xml, mark, more + mark);
  };
  for (const auto& [name, code] : extra_pixel_formats())
    insert_before("<pValue>PixelFormatRegister", entry(name, code));
  insert_before("<Formula>WIDTH", "<pVariable Name='CHUNKS'>ChunkModeActiveRegister</pVariable>");
  insert_before("WIDTH * HEIGHT", "CHUNKS * 200 + ");
  insert_before("<Description>Start acquisition", "<pIsAvailable>TLParamsLocked</pIsAvailable>");
  boost::replace_first(xml, "<Min>1000</Min>", "<Min>10</Min>");
  insert_before(
      "</RegisterDescription>",
      feature("Boolean", "PtpEnable", FakeCamera::ptp_enabled) +
          feature("Enumeration", "PtpStatus", FakeCamera::ptp_status,
                  entry("Listening", 0) + entry("Slave", 1)) +
          feature("Boolean", "ChunkModeActive", FakeCamera::chunks_active) +
          feature("Boolean", "UserOutputValue", FakeCamera::output_level) +
          feature("Enumeration", "UserOutputSelector", 0x410, entry("UserOutput1", 1)) +
          feature("Enumeration", "ChunkSelector", 0x414, entry("ExposureTime", 1)) +
          feature("Boolean", "ChunkEnable", 0x418) +
          feature("Boolean", "AcquisitionFrameRateEnable", FakeCamera::rate_is_limited) +
          feature("Float", "ResultingFrameRate", FakeCamera::resulting_fps) +
          "<FloatReg Name='ChunkExposureTime'><Address>0</Address><Length>4</Length>"
          "<AccessMode>RO</AccessMode><pPort>Chunk</pPort><Endianess>BigEndian</Endianess>"
          "</FloatReg><Port Name='Chunk'><ChunkID>2</ChunkID></Port>");
  return xml;
}

void append(std::string& bytes, std::initializer_list<std::uint64_t> words) {
  for (const std::uint64_t word : words)
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(word >> shift);
}

}  // namespace

const std::map<std::string, std::uint32_t>& extra_pixel_formats() {
  static const std::map<std::string, std::uint32_t> formats{
      {"Mono10", ARV_PIXEL_FORMAT_MONO_10},
      {"Mono12", ARV_PIXEL_FORMAT_MONO_12},
      {"Mono14", ARV_PIXEL_FORMAT_MONO_14},
      {"Mono10p", 0x010A0046},
      {"Mono12p", 0x010C0047},
      {"Mono10Packed", ARV_PIXEL_FORMAT_MONO_10_PACKED},
      {"Mono12Packed", ARV_PIXEL_FORMAT_MONO_12_PACKED},
#define CAMTRIG_BAYER(order)                                                     \
  {"Bayer" #order "10", ARV_PIXEL_FORMAT_BAYER_##order##_10},                    \
      {"Bayer" #order "12", ARV_PIXEL_FORMAT_BAYER_##order##_12},                \
      {"Bayer" #order "16", ARV_PIXEL_FORMAT_BAYER_##order##_16},                \
      {"Bayer" #order "10p", ARV_PIXEL_FORMAT_BAYER_##order##_10P},              \
      {"Bayer" #order "12p", ARV_PIXEL_FORMAT_BAYER_##order##_12P},              \
      {"Bayer" #order "10Packed", ARV_PIXEL_FORMAT_BAYER_##order##_10_PACKED}, { \
    "Bayer" #order "12Packed", ARV_PIXEL_FORMAT_BAYER_##order##_12_PACKED        \
  }
      CAMTRIG_BAYER(RG),
      CAMTRIG_BAYER(BG),
      CAMTRIG_BAYER(GR),
      CAMTRIG_BAYER(GB),
#undef CAMTRIG_BAYER
      {"BayerGR14", 0x01100109},
      {"BayerRG14", 0x0110010A},
      {"BayerGB14", 0x0110010B},
      {"BayerBG14", 0x0110010C}};
  return formats;
}

struct FakeCamera::Parts {
  static void fill(ArvBuffer* buffer, void* self, guint32 /*exposure*/, guint32 /*gain*/,
                   ArvPixelFormat /*format*/) {
    Parts& parts = *static_cast<Parts*>(self);
    auto* payload =
        static_cast<std::uint8_t*>(const_cast<void*>(arv_buffer_get_data(buffer, nullptr)));
    if (parts.painter)
      parts.painter(parts.sent, {payload, arv_fake_camera_get_payload(parts.camera)});
    ++parts.sent;
  }

  Painter painter;
  std::atomic<std::int64_t> sent = 0;
  ArvGvFakeCamera* server = nullptr;
  ArvFakeCamera* camera = nullptr;
};

FakeCamera::FakeCamera(Painter painter, const std::string& address)
    : parts_(std::make_unique<Parts>()) {
  enter_private_network();
  const TempDir dir;
  write_file(dir / "camera.xml", description());
  const std::string serial = fmt::format("S{}", address.back());
  parts_->painter = std::move(painter);
  parts_->server =
      arv_gv_fake_camera_new_full(address.c_str(), serial.c_str(), (dir / "camera.xml").c_str());
  if (!arv_gv_fake_camera_is_running(parts_->server)) throw Error("no fake camera at {}", address);
  parts_->camera = arv_gv_fake_camera_get_fake_camera(parts_->server);
  arv_fake_camera_set_fill_pattern(parts_->camera, Parts::fill, parts_.get());
  arv_fake_camera_set_trigger_frequency(parts_->camera, 1000);
}

FakeCamera::~FakeCamera() { g_object_unref(parts_->server); }

std::uint32_t FakeCamera::read(std::uint32_t address) const {
  guint32 value = 0;
  arv_fake_camera_read_register(parts_->camera, address, &value);
  return value;
}

void FakeCamera::write(std::uint32_t address, std::uint32_t value) const {
  arv_fake_camera_write_register(parts_->camera, address, value);
}

void FakeCamera::set_packet_loss(double share) const {
  g_random_set_seed(1);
  g_object_set(parts_->server, "gvsp-lost-ratio", share, nullptr);
}

void FakeCamera::trigger() const {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  const std::int64_t before = parts_->sent;
  write(ARV_FAKE_CAMERA_REGISTER_TRIGGER_SOFTWARE, 1);
  for (; parts_->sent == before; std::this_thread::sleep_for(200us))
    if (std::chrono::steady_clock::now() > deadline) throw Error("the camera was never started");
}

std::int64_t FakeCamera::frames_sent() const { return parts_->sent; }

void FakeCamera::send(const Handmade& frame) const {
  enum Kind : std::uint8_t { leader = 1, trailer, data };
  const auto socket = own(
      g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP, nullptr));
  const auto address = own(arv_fake_camera_get_stream_address(parts_->camera));
  std::uint32_t packets = 0;
  const auto send_packet = [&](Kind kind, std::initializer_list<std::uint64_t> words,
                               const std::string& rest = "") {
    std::string packet;
    append(packet, {frame.id, std::uint32_t{kind} << 24U | packets++});
    append(packet, words);
    packet += rest;
    g_socket_send_to(socket.get(), address.get(), packet.data(), packet.size(), nullptr, nullptr);
  };

  if (frame.is_video) return send_packet(leader, {ARV_BUFFER_PAYLOAD_TYPE_H264, 0, 0});
  std::string payload(frame.pixels, '\x10');
  const bool chunks = frame.chunk_exposure_us > 0;
  if (chunks)
    append(payload, {1, frame.pixels, std::bit_cast<std::uint32_t>(frame.chunk_exposure_us), 2, 4});
  const std::uint32_t type = chunks ? 0x4001 : 0x0001;
  const std::uint32_t height = read(ARV_FAKE_CAMERA_REGISTER_HEIGHT);
  send_packet(leader, {type, frame.timestamp_ns >> 32, frame.timestamp_ns, ARV_PIXEL_FORMAT_MONO_8,
                       read(ARV_FAKE_CAMERA_REGISTER_WIDTH), height, 0, 0, 0});
  constexpr std::size_t block = 1400 - 36;  // The packet size, less the IP, UDP and GVSP headers.
  for (std::size_t at = 0; at < payload.size(); at += block)
    send_packet(data, {}, payload.substr(at, block));
  send_packet(trailer, {type, height});
}

}  // namespace camtrig::test
