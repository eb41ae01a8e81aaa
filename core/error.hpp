#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace camtrig {

/// A failure to show to the user as it is: the cause, then what would work. Exit status 1.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// A wrong command line or setting. Exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The system's words for the current `errno`.
std::string errno_text();

}  // namespace camtrig
