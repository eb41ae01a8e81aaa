#pragma once

#include <arv.h>

#include <memory>
#include <mutex>
#include <type_traits>

#include "capture/aravis/device.hpp"
#include "core/error.hpp"

// For the three files that call Aravis: device.cpp, discovery.cpp and stream.cpp.

namespace camtrig::aravis {

struct Unref {
  void operator()(void* object) const { g_object_unref(object); }
};

template <class Object>
using Owned = std::unique_ptr<Object, Unref>;

/// Throws UsageError if the camera refused, and Error if it did not answer.
inline void check(GError* raised) {
  if (raised == nullptr) return;
  const std::unique_ptr<GError, decltype(&g_error_free)> error(raised, g_error_free);
  for (const int code :
       {ARV_DEVICE_ERROR_NOT_CONNECTED, ARV_DEVICE_ERROR_TRANSFER_ERROR, ARV_DEVICE_ERROR_TIMEOUT})
    if (g_error_matches(raised, ARV_DEVICE_ERROR, code))
      throw Error("the camera does not answer: {}", error->message);
  throw UsageError("{}", error->message);
}

/// Calls an Aravis function whose last parameter takes its error.
template <class Function, class... Args>
auto call(Function function, Args... args) {
  GError* error = nullptr;
  if constexpr (std::is_void_v<decltype(function(args..., &error))>) {
    function(args..., &error);
    check(error);
  } else {
    const auto result = function(args..., &error);
    check(error);
    return result;
  }
}

/// Aravis parses a camera's description with static state, so two at once corrupt each other.
inline std::mutex parser_mutex;

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

struct Device::Handle {
  Owned<ArvCamera> camera;
  std::optional<int> mtu;
};

/// As for Device's constructor.
Device::Handle find_camera(const std::string& name);

}  // namespace camtrig::aravis
