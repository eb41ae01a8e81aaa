#include "daemon/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace camtrig {
namespace {

sigset_t deferred() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

void defer_signals() {
  const sigset_t signals = deferred();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // Nor may a reader of the log that goes away end a recording.
  std::signal(SIGPIPE, SIG_IGN);
}

Request next_request() {
  const sigset_t signals = deferred();
  const timespec timeout{};
  const int signal = sigtimedwait(&signals, nullptr, &timeout);
  if (signal < 0) return Request::none;
  return signal == SIGHUP ? Request::reload : Request::stop;
}

}  // namespace camtrig
