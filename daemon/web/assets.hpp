#pragma once

#include <span>
#include <string_view>

namespace camtrig::web {

struct Asset {
  std::string_view path;  ///< Of its URL.
  const char* type;
  std::string_view bytes;
};

/// The page's files. build.js writes this function.
std::span<const Asset> assets();

}  // namespace camtrig::web
