#pragma once

#include <memory>
#include <string>

#include "tests/control/served.hpp"

namespace camtrig::test {

/// A client of the page's WebSocket. Each member throws once the server has refused or closed it.
class Viewer {
 public:
  explicit Viewer(const Served& daemon);
  ~Viewer();

  void send_bytes(const std::string& message);
  /// In protobuf's text format.
  void send(const std::string& request) { send_bytes(Wire::request(request).SerializeAsString()); }
  v1::Reply receive();
  v1::Reply ask(const std::string& request) {
    send(request);
    return receive();
  }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig::test
