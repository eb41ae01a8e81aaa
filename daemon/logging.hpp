#pragma once

namespace camtrig {

/// To standard error, with times.
void log_to_terminal();

/// For a daemon, before it starts a thread: a flood of lines is cut short, and counted. With
/// `to_journal`, lines go to systemd's journal with their priorities.
void log_as_daemon(bool to_journal);

}  // namespace camtrig
