#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

namespace camtrig::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
  long peak_kilobytes = 0;  ///< Resident, of the program or its largest child.
};

/// A running program, found on PATH. It is killed if the test leaves it behind.
class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Returns standard error once it holds `text`. Throws Error if it does not within a minute.
  std::string await_log(std::string_view text) const;
  void signal(int number) const;
  /// Waits for its end.
  Outcome finish();

 private:
  TempDir dir_;
  pid_t child_ = 0;
};

/// Runs a program to its end.
Outcome run(const std::vector<std::string>& arguments);

}  // namespace camtrig::test
