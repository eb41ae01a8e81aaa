#pragma once

#include "config/schema.hpp"

namespace camtrig::wiring {

/// Returns `open(value)`, and puts the setting's key and value into its errors.
template <class Open>
auto open_setting(const std::string& key, const std::string& value, const Open& open) {
  try {
    return open(value);
  } catch (const UsageError& error) {
    throw config::refusal(key, value, "{}", error.what());
  } catch (const std::exception& error) {
    throw Error("{} = {:.200}: {}", key, value, error.what());
  }
}

}  // namespace camtrig::wiring
