#pragma once

#include <functional>
#include <memory>
#include <string>

#include "daemon/control/control_settings.hpp"

namespace camtrig::control {

struct Call;

/// What the server asks of the daemon, from the network's thread. Neither may wait.
struct Handlers {
  std::function<void(Call)> request;
  /// Has the text of /metrics sent to a callback, from any thread.
  std::function<void(std::function<void(std::string)>)> metrics;
};

/// The listening sockets and their connections, on a thread of its own. It must outlive each Call.
class Server {
 public:
  /// Takes its ports. Throws UsageError if that would not be safe, and Error if it cannot. With
  /// `any_port`, a free port will do in place of a default one that is taken.
  Server(const ControlSettings& settings, bool any_port, Handlers handlers);
  ~Server();

  /// Its URL, or nothing if it is switched off.
  const std::string& page_address() const { return page_address_; }

  void start();
  /// Gives clients a moment to take their last replies. No handler is called after it.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string page_address_;
};

}  // namespace camtrig::control
