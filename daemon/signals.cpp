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

Request await_request(const timespec* patience) {
  const sigset_t signals = deferred();
  const int signal = sigtimedwait(&signals, nullptr, patience);
  if (signal < 0) return Request::none;
  return signal == SIGHUP ? Request::reload : Request::stop;
}

}  // namespace

void defer_signals() {
  const sigset_t signals = deferred();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // Nor may a reader of the log that goes away end a recording.
  std::signal(SIGPIPE, SIG_IGN);
}

Request next_request() {
  const timespec no_time{};
  return await_request(&no_time);
}

std::jthread relay_requests(std::function<void(Request)> tell) {
  return std::jthread([tell = std::move(tell)](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [self = pthread_self()] { pthread_kill(self, SIGHUP); });
    for (Request request = await_request(nullptr); !stop.stop_requested();
         request = await_request(nullptr))
      tell(request);
  });
}

}  // namespace camtrig
