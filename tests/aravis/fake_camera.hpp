#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

namespace camtrig::test {

/// The pixel formats that the fake camera offers besides Aravis's own, with their codes.
const std::map<std::string, std::uint32_t>& extra_pixel_formats();

/// Aravis's fake GigE camera, which speaks the real protocol, with more features. It is switched
/// off by its end. Its frame ids start at 65401, so they wrap after 135 frames.
class FakeCamera {
 public:
  /// Fills frame `number`, counted from power-on, on the camera's thread.
  using Painter = std::function<void(std::int64_t number, std::span<std::uint8_t> payload)>;

  // Registers.
  static constexpr std::uint32_t exposure = 0x120;
  static constexpr std::uint32_t acquiring = 0x124;
  static constexpr std::uint32_t ptp_enabled = 0x400;
  static constexpr std::uint32_t ptp_status = 0x404;  ///< 1 is Slave.
  static constexpr std::uint32_t chunks_active = 0x408;
  static constexpr std::uint32_t output_level = 0x40c;
  static constexpr std::uint32_t rate_is_limited = 0x41c;
  static constexpr std::uint32_t resulting_fps = 0x420;  ///< 0 leaves it unsaid.

  explicit FakeCamera(Painter painter = {}, const std::string& address = "127.0.0.1");
  ~FakeCamera();

  std::uint32_t read(std::uint32_t address) const;
  void write(std::uint32_t address, std::uint32_t value) const;
  void set_packet_loss(double share) const;

  /// With TriggerSource = Software: returns once the camera has begun to send one more frame.
  void trigger() const;
  std::int64_t frames_sent() const;

  /// Sends a frame of 8-bit pixels as the camera would if it could: with chunks after them, or
  /// ended early. Of a video payload it sends only the first packet.
  struct Handmade {
    std::uint16_t id;
    std::uint64_t timestamp_ns;
    std::size_t pixels;
    float chunk_exposure_us = 0;  ///< No chunks if 0.
    bool is_video = false;
  };
  void send(const Handmade& frame) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig::test
