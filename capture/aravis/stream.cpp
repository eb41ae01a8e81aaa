#include "capture/aravis/stream.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <unordered_map>

#include "capture/aravis/calls.hpp"

namespace camtrig::aravis {
namespace {

/// Aravis would do this only once the first frame is coming in, which is too late for a large one,
/// and it does not show its socket.
void enlarge_socket_buffer(std::uint16_t port) {
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(file.path().filename());
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
        address.sin_family == AF_INET && ntohs(address.sin_port) == port)
      setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &Stream::socket_buffer_bytes, sizeof(int));
  }
}

}  // namespace

struct Stream::Parts {
  /// Aravis also reports success when the camera ends a frame early.
  bool is_whole(ArvBuffer* buffer) const {
    std::size_t received = 0;
    arv_buffer_get_data(buffer, &received);
    if (arv_buffer_get_status(buffer) != ARV_BUFFER_STATUS_SUCCESS || received < layout.bytes())
      return false;
    const ArvBufferPayloadType type = arv_buffer_get_payload_type(buffer);
    // A payload of chunks alone, on GigE or on USB, states no size. The image is its first chunk.
    if (type == ARV_BUFFER_PAYLOAD_TYPE_CHUNK_DATA || type == ARV_BUFFER_PAYLOAD_TYPE_NO_DATA)
      return arv_buffer_has_chunks(buffer) != 0;
    if (type != ARV_BUFFER_PAYLOAD_TYPE_IMAGE &&
        type != ARV_BUFFER_PAYLOAD_TYPE_EXTENDED_CHUNK_DATA)
      return false;
    int padding = 0;
    arv_buffer_get_image_padding(buffer, &padding, nullptr);
    return arv_buffer_get_image_pixel_format(buffer) == pixel_format &&
           arv_buffer_get_image_width(buffer) == layout.width &&
           arv_buffer_get_image_height(buffer) == layout.height &&
           packed_bytes(layout.packing, layout.width) + padding == layout.stride;
  }

  std::optional<Arrival> describe(ArvBuffer* buffer) const {
    using std::chrono::nanoseconds;
    const nanoseconds host(arv_buffer_get_system_timestamp(buffer));
    // Only a first packet sets this. Without one, the status and the id are an earlier frame's.
    if (host == nanoseconds{} || arv_buffer_get_status(buffer) == ARV_BUFFER_STATUS_ABORTED)
      return std::nullopt;
    const nanoseconds camera(arv_buffer_get_timestamp(buffer));
    // Aravis fills in the host's time for a camera that has no clock.
    Arrival arrival{is_whole(buffer), arv_buffer_get_frame_id(buffer), UtcTime(host),
                    camera == host ? nanoseconds{} : camera};
    if (!chunks || !arv_buffer_has_chunks(buffer)) return arrival;
    const std::chrono::duration<double, std::micro> exposure(
        arv_chunk_parser_get_float_value(chunks.get(), buffer, "ChunkExposureTime", nullptr));
    if (exposure.count() > 0) arrival.exposure = std::chrono::round<nanoseconds>(exposure);
    return arrival;
  }

  /// Unlike the stream's callback, this signal also comes from USB cameras in every mode.
  static void take_buffer(ArvStream* from, const Parts* parts) {
    const Owned<ArvBuffer> buffer(arv_stream_try_pop_buffer(from));
    if (!buffer) return;
    void* memory = const_cast<void*>(arv_buffer_get_data(buffer.get(), nullptr));
    parts->receiver(static_cast<std::byte*>(memory), parts->describe(buffer.get()));
  }

  FrameLayout layout;
  std::uint32_t pixel_format;
  Owned<ArvChunkParser> chunks;
  Receiver receiver;
  /// They stay for good, since Aravis keeps USB transfers for each buffer that it has seen. A place
  /// has two in turn, since Aravis may lose a USB buffer that is lent again from within the signal.
  std::unordered_map<std::byte*, std::array<Owned<ArvBuffer>, 2>> buffers;
  Owned<ArvStream> stream;
};

Stream::Stream(const Device& device, const FrameLayout& layout, bool packet_socket)
    : parts_(std::make_unique<Parts>(Parts{layout, device.pixel_format()})) {
  ArvCamera* camera = device.handle().camera.get();
  if (device.get("ChunkModeActive") == config::Value(true)) {
    const std::lock_guard lock(parser_mutex);
    parts_->chunks.reset(arv_camera_create_chunk_parser(camera));
  }
  if (device.is_gige())
    arv_camera_gv_set_stream_options(camera, packet_socket
                                                 ? ARV_GV_STREAM_OPTION_NONE
                                                 : ARV_GV_STREAM_OPTION_PACKET_SOCKET_DISABLED);
  parts_->stream.reset(call(arv_camera_create_stream, camera, nullptr, nullptr));
  if (!parts_->stream) throw Error("the camera does not open a stream");
  if (device.is_gige())
    enlarge_socket_buffer(arv_gv_stream_get_port(ARV_GV_STREAM(parts_->stream.get())));
  g_signal_connect(parts_->stream.get(), "new-buffer", G_CALLBACK(Parts::take_buffer),
                   parts_.get());
}

Stream::~Stream() = default;

void Stream::lend(std::byte* memory) {
  auto& [buffer, other] = parts_->buffers[memory];
  buffer.swap(other);
  if (!buffer)
    buffer.reset(arv_buffer_new(parts_->layout.bytes() + parts_->layout.trailer, memory));
  arv_buffer_set_system_timestamp(buffer.get(), 0);
  arv_stream_push_buffer(parts_->stream.get(), g_object_ref(buffer.get()));
}

void Stream::listen(Receiver receiver) {
  parts_->receiver = std::move(receiver);
  arv_stream_set_emit_signals(parts_->stream.get(), TRUE);
}

void Stream::stop_listening() {
  arv_stream_set_emit_signals(parts_->stream.get(), FALSE);
  // To start a USB stream's thread once the camera has gone would divide by a size never read.
  if (!ARV_IS_GV_STREAM(parts_->stream.get())) return parts_->stream.reset();
  // Closing a GigE stream waits for the camera, so it is left for later. Aravis then expects to
  // find the thread running, which has no buffer now.
  arv_stream_stop_thread(parts_->stream.get(), TRUE);
  arv_stream_start_thread(parts_->stream.get());
}

}  // namespace camtrig::aravis
