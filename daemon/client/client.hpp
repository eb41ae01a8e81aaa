#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "daemon/cli/commands.hpp"
#include "proto/control.pb.h"

namespace camtrig::cli {

/// A command's connection to the daemon. A refusal is thrown: UsageError if the request was wrong,
/// else Error.
class Client {
 public:
  using Patience = std::optional<std::chrono::seconds>;

  /// Longer than a camera's restart.
  static constexpr std::chrono::seconds usual_patience{120};

  /// To --server, or where the settings of --config listen.
  explicit Client(const Arguments& arguments);
  ~Client();

  /// Fills in the version, id, token, client and camera.
  v1::Reply ask(v1::Request request, Patience patience = usual_patience);
  /// The next of a subscription.
  v1::Reply receive(Patience patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig::cli
