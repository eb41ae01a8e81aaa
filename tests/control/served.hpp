#pragma once

#include <functional>
#include <optional>

#include "core/file.hpp"
#include "proto/control.pb.h"
#include "tests/cli/program.hpp"

namespace camtrig::test {

/// Slow and small, so that a busy machine loses no frame.
inline const std::string quiet_camera =
    "source = 'sim:still'\nfps = 100\nring = 3000\npre = 5\npost = 5\nlearn = 8\n"
    "sim = {width = 64, height = 48}\n";

/// The real daemon, on free ports of the loopback address.
class Served {
 public:
  Served() = default;
  explicit Served(const std::string& settings) { start(settings); }

  /// Returns once it listens. `launcher` goes before the command, such as `env` with its words.
  void start(const std::string& settings, const Words& launcher = {});
  void configure(const std::string& settings) const;
  Outcome stop(int signal);

  /// A client command for this daemon.
  Words command(Words words) const;
  /// What that prints with --json. Throws Error if it fails.
  json ask(const Words& words) const;
  /// The first camera's status, once it meets the condition. Throws Error after a minute.
  json await(const std::function<bool(const json&)>& condition) const;
  json await_state(const std::string& state) const;

  TempDir dir;
  std::optional<Process> process;
  int port = 0;
  int web_port = 0;
  Words client_options;
};

/// A bare connection, which shares no framing code with the product. A read throws Error after a
/// minute.
class Wire {
 public:
  explicit Wire(int port, std::optional<int> receive_buffer = {});

  static std::string frame(const std::string& message);
  /// From protobuf's text format. The version is 1 unless it says otherwise.
  static v1::Request request(const std::string& text);

  /// False if the server has closed it.
  bool send_bytes(std::string_view bytes) const;
  void send(const v1::Request& request) const { send_bytes(frame(request.SerializeAsString())); }
  void stop_sending() const;
  /// Nothing once the server has closed it.
  std::optional<v1::Reply> receive() const;
  v1::Reply ask(const std::string& text) const;

 private:
  bool read(std::string& into) const;

  Descriptor socket_;
};

}  // namespace camtrig::test
