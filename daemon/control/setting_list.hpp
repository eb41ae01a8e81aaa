#pragma once

#include "daemon/rig/rig.hpp"
#include "daemon/settings/settings_book.hpp"
#include "proto/control.pb.h"

namespace camtrig::control {

/// What `get` answers. A default that depends on the source is given as the camera uses it.
v1::SettingList current_settings(const v1::Request& request, const SettingsBook& book,
                                 const Rig& rig);

/// Every key there can be, at its default. NAME, RULE and FEATURE stand for the user's names, and
/// each kind's own keys are under a rule named after it.
v1::SettingList all_settings();

}  // namespace camtrig::control
