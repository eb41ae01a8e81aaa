#pragma once

#include <sys/types.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/file.hpp"

namespace camtrig {

/// A program that we read the output of. It has its own process group, so a terminal's Ctrl-C does
/// not reach it, and default signal handling. The destructor kills it.
class ChildProcess {
 public:
  /// Finds `arguments[0]` on PATH. Throws std::system_error if it cannot be started.
  explicit ChildProcess(const std::vector<std::string>& arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Fills `into` from its standard output unless that ends first; returns the number of bytes.
  std::size_t read(std::span<std::byte> into);
  /// The next `count` bytes, or fewer.
  std::string read_text(std::size_t count);

  /// Waits for its end, and says whether its exit status was 0.
  bool wait();

  /// After `wait`: what it wrote to standard error.
  std::string messages() const;

 private:
  Descriptor output_;
  Descriptor errors_;
  pid_t id_ = 0;  ///< 0 once it is reaped.
  bool succeeded_ = false;
};

}  // namespace camtrig
