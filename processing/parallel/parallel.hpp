#pragma once

#include <functional>
#include <vector>

// An exception on any thread ends the work and reaches the caller.

namespace camtrig {

void parallel_for(int count, const std::function<void(int)>& body);

template <class Item, class Function>
auto parallel_map(const std::vector<Item>& items, Function function) {
  std::vector<decltype(function(items[0]))> results(items.size());
  parallel_for(static_cast<int>(items.size()), [&](int i) { results[i] = function(items[i]); });
  return results;
}

/// Passes items through three steps, at most `lanes` at a time. Each step gets the item's lane,
/// which no other item has meanwhile.
struct Conveyor {
  int lanes = 1;
  std::function<bool(int)> fetch;    ///< One at a time, until it returns false.
  std::function<void(int)> work;     ///< Side by side.
  std::function<void(int)> deliver;  ///< One at a time, in the order of fetching.

  void run() const;
};

}  // namespace camtrig
