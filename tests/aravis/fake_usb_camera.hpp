#pragma once

#include <cstddef>
#include <cstdint>

namespace camtrig::test {

/// A triggered USB3 Vision camera of 64x48 pixels, with the serial number "U1", that is plugged in
/// for as long as this lives. This program defines libusb's functions itself, so Aravis's own USB
/// code runs, and reaches no real device. One at a time.
class FakeUsbCamera {
 public:
  static constexpr std::size_t frame_bytes = std::size_t{64} * 48;
  static constexpr std::uint16_t image = 0x0001;
  static constexpr std::uint16_t chunks_alone = 0x4000;

  /// False if Aravis streams through libusb's asynchronous calls, which are not imitated.
  static bool suits_aravis();

  FakeUsbCamera();
  FakeUsbCamera(const FakeUsbCamera&) = delete;
  FakeUsbCamera& operator=(const FakeUsbCamera&) = delete;
  ~FakeUsbCamera();

  static bool is_acquiring();
  static bool has_chunks_on();
  /// Each pixel is the id.
  static void send(std::uint8_t id, std::size_t bytes = frame_bytes, std::uint16_t payload = image);
};

}  // namespace camtrig::test
