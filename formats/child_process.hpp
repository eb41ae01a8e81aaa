#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/file.hpp"

namespace camtrig {

struct ChildOptions {
  std::vector<std::string> environment;  ///< Each "NAME=value" is added to ours, or replaces.
  std::filesystem::path directory;       ///< Where it starts, if not where we are.
  bool takes_input = false;              ///< Whether standard input is `write`, not /dev/null.
  std::optional<int> output;             ///< A descriptor for standard output, instead of `read`.
  std::optional<int> errors;             ///< One for standard error, instead of `messages`.
  std::optional<int> channel;   ///< One that it gets as descriptor 3. It inherits no other.
  bool outlives_owner = false;  ///< Whether the destructor leaves it running.
};

/// A program, run without a shell. It has its own process group, so a terminal's Ctrl-C does not
/// reach it, and default signal handling. The destructor kills the group if it is still running.
/// Used by one thread at a time.
class ChildProcess {
 public:
  /// Finds `arguments[0]` on PATH. Throws std::system_error if it cannot be started.
  explicit ChildProcess(const std::vector<std::string>& arguments,
                        const ChildOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t id() const { return id_; }

  /// Sends `bytes` to its standard input. False if it takes no more.
  bool write(std::span<const std::byte> bytes);
  void close_input() { input_ = Descriptor(); }

  /// Fills `into` from its standard output unless that ends first; returns the number of bytes.
  std::size_t read(std::span<std::byte> into);
  /// The next `count` bytes, or fewer.
  std::string read_text(std::size_t count);

  /// Signals its whole group, unless it has been waited for.
  void signal(int number) const;
  /// Whether it ends within `limit`, so that `wait` returns at once.
  bool ends_within(std::chrono::milliseconds limit) const;
  /// Becomes readable at its end, for an event loop.
  int end_descriptor() const { return end_.get(); }

  /// Closes its input and output, waits for its end, and says whether its exit status was 0.
  bool wait();

  /// After `wait`: its exit status, or 128 plus the signal that ended it.
  int status() const;
  /// After `wait`: "ended with status 3", or "was killed by signal 11 (Segmentation fault)".
  std::string ending() const;
  /// After `wait`: what it wrote to standard error, up to 1 MiB.
  std::string messages() const;

 private:
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor end_;
  pid_t id_ = 0;
  bool outlives_owner_;
  std::optional<int> wait_status_;
};

}  // namespace camtrig
