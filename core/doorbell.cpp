#include "core/doorbell.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>

#include "core/error.hpp"

namespace camtrig {

Doorbell::Doorbell() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (event_.get() < 0) throw Error("cannot create an eventfd: {}", errno_text());
}

void Doorbell::ring() {
  if (state_.exchange(State::rung) == State::asleep) eventfd_write(event_.get(), 1);
}

void Doorbell::wait(std::chrono::nanoseconds at_most) {
  if (state_.exchange(State::asleep) != State::rung) {
    const auto nanoseconds = std::max<long>(at_most.count(), 0);
    const timespec timeout{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
    pollfd readable{event_.get(), POLLIN, 0};
    eventfd_t rings = 0;
    if (ppoll(&readable, 1, &timeout, nullptr) > 0) eventfd_read(event_.get(), &rings);
  }
  // An exchange, not a store: it must see what a ring in the meantime announced.
  state_.exchange(State::quiet);
}

}  // namespace camtrig
