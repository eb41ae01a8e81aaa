#pragma once

#include <string>

#include "core/error.hpp"
#include "processing/sdk/camtrig_stage.h"

// No exception may cross the C interface, in either direction.

namespace camtrig::stage {

/// Returns what `action` throws, or null.
template <class Action>
const camtrig_error* error_from(Action&& action) {
  thread_local std::string message;
  thread_local camtrig_error error;
  bool is_usage = false;
  try {
    action();
    return nullptr;
  } catch (const std::bad_alloc&) {
    message = "the stage ran out of memory";
  } catch (const std::exception& thrown) {
    message = thrown.what();
    is_usage = dynamic_cast<const UsageError*>(&thrown) != nullptr;
  }
  error = {message.c_str(), is_usage};
  return &error;
}

inline void throw_if(const camtrig_error* error) {
  if (error == nullptr) return;
  if (error->is_usage) throw UsageError("{}", error->message);
  throw Error("{}", error->message);
}

}  // namespace camtrig::stage
