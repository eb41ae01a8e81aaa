#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "capture/aravis/device.hpp"
#include "core/frame.hpp"
#include "core/frame_layout.hpp"

namespace camtrig::aravis {

/// What is known of a frame whose first packet has arrived.
struct Arrival {
  bool is_whole = false;  ///< And of the layout.
  std::uint64_t id = 0;
  UtcTime first_packet{};
  std::chrono::nanoseconds camera_time{};  ///< Zero if the camera stamps none.
  std::optional<std::chrono::nanoseconds> exposure;
};

/// One acquisition, into the caller's memory. It cannot be started twice, since Aravis would take
/// the new frames' ids for late ones.
class Stream {
 public:
  /// Gets memory back, on one of Aravis's threads at a time. Without an arrival, nothing says that
  /// there was a frame. It must not throw.
  using Receiver = std::function<void(std::byte* memory, const std::optional<Arrival>& arrival)>;

  /// What a GigE stream asks for. Linux silently gives no more than net.core.rmem_max.
  static constexpr int socket_buffer_bytes = 32 << 20;

  Stream(const Device& device, const FrameLayout& layout, bool packet_socket);
  ~Stream();

  /// Offers room for one frame and its trailer. Before `listen`, or from the receiver.
  void lend(std::byte* memory);
  void listen(Receiver receiver);
  /// From its return on, neither the receiver nor the memory is used, and nothing more may be lent.
  void stop_listening();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig::aravis
