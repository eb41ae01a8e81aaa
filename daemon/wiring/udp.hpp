#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/frame.hpp"

// An address is "ADDRESS:PORT" in numbers, or a port on 127.0.0.1. Constructors throw UsageError
// at any other, and Error if the system refuses.

namespace camtrig::wiring {

class UdpSender {
 public:
  explicit UdpSender(const std::string& address);
  ~UdpSender();

  /// Any thread. Never blocks, locks or allocates. False if the system did not take it.
  bool send(std::span<const std::byte> bytes);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

class UdpReceiver {
 public:
  struct Arrival {
    std::string bytes;  ///< Cut off after 256.
    std::string sender;
    UtcTime time;  ///< When the kernel got it.
  };

  /// Port 0 takes any that is free.
  explicit UdpReceiver(const std::string& address);
  ~UdpReceiver();

  std::string address() const;
  std::optional<Arrival> receive(std::chrono::milliseconds patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig::wiring
