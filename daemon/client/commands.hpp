#pragma once

#include "daemon/cli/commands.hpp"

// The commands that talk to a running daemon.

namespace camtrig::cli {

void status(const Arguments& arguments);
void alarms(const Arguments& arguments);
void watch(const Arguments& arguments);

void get(const Arguments& arguments);
void set(const Arguments& arguments);
void unset(const Arguments& arguments);
void arm(const Arguments& arguments);
void disarm(const Arguments& arguments);
void relearn(const Arguments& arguments);

void trigger(const Arguments& arguments);
void record(const Arguments& arguments);
void events(const Arguments& arguments);
void download(const Arguments& arguments);
void snapshot(const Arguments& arguments);

}  // namespace camtrig::cli
