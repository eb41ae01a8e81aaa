#pragma once

#include <functional>

// An exception on any thread ends the work and reaches the caller.

namespace camtrig::fpm {

/// The cores that this process may use.
int core_count();

void parallel_for(int count, const std::function<void(int)>& body);

/// Passes items through three steps, at most `lanes` at a time. Each step gets the item's lane,
/// which no other item has meanwhile.
struct Conveyor {
  int lanes = 1;
  std::function<bool(int)> fetch;    ///< One at a time, until it returns false.
  std::function<void(int)> work;     ///< Side by side.
  std::function<void(int)> deliver;  ///< One at a time, in the order of fetching.

  void run() const;
};

}  // namespace camtrig::fpm
