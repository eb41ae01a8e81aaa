#pragma once

#include <string>

#include "config/value_json.hpp"
#include "proto/control.pb.h"

// The daemon's replies, for people and for scripts.

namespace camtrig::cli {

/// Each is one line, with the time in UTC.
std::string describe(const v1::Event& event);
std::string describe(const v1::JournalEntry& entry);

/// As `scan` lists an event, with its file's name.
Json event_json(const v1::Event& event);

}  // namespace camtrig::cli
