#pragma once

#include <string>
#include <vector>

namespace camtrig::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
  long peak_kilobytes = 0;  ///< Resident, of the program or its largest child.
};

/// Runs a program, found on PATH, to its end.
Outcome run(const std::vector<std::string>& arguments);

}  // namespace camtrig::test
