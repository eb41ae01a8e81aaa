#pragma once

#include <string>

#include "daemon/rig/rig.hpp"
#include "proto/control.pb.h"

namespace camtrig::control {

/// In Prometheus's text format. `status` is that of all the rig's cameras.
std::string metrics_text(const v1::Status& status, const Rig& rig);

}  // namespace camtrig::control
