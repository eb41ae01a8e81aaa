#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/file.hpp"

namespace camtrig::jobs {

/// A child's standard output, kept in memory so that a full disk cannot lose it.
class Printout {
 public:
  Printout();

  int descriptor() const { return memory_.get(); }
  /// Its first `count` bytes, or fewer.
  std::string text(std::size_t count) const;

 private:
  Descriptor memory_;
};

/// Runs a program that should answer at once, and returns its standard output. If it fails, hangs
/// or swells, throws its complaint: as UsageError for exit status 2, else as Error.
/// It does not get the variables of the environment that are `withheld`.
std::string output_of(const std::vector<std::string>& command,
                      const std::vector<std::string>& withheld = {});

/// The message with which camtrig ended, from its standard error; for other programs, the last
/// lines.
std::string complaint_in(std::string_view errors);

}  // namespace camtrig::jobs
