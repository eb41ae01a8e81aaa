#include "daemon/control/net/connection.hpp"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>

#include "daemon/address.hpp"

namespace camtrig::control {
namespace {

using namespace std::chrono_literals;
using boost::system::error_code;

constexpr auto time_to_speak = 10s;
constexpr auto time_to_idle = 5min;
constexpr auto time_to_take_reply = 10s;
/// A long reply gets more time, at the rate of a poor link.
constexpr std::size_t least_bytes_a_second = 64 << 10;
constexpr int most_unanswered = 16;
constexpr std::size_t bytes_when_behind = 64 << 10;
/// From here no more requests are read, and from the next the client is dropped.
constexpr std::size_t bytes_to_pause_at = 2 << 20;
constexpr std::size_t most_unsent_bytes = 32 << 20;

}  // namespace

std::string to_text(const tcp::endpoint& endpoint) {
  return address_text({endpoint.address().to_string(), endpoint.port()});
}

Connection::Connection(tcp::socket socket)
    : socket_(std::move(socket)), changed_(socket_.get_executor(), Clock::time_point::max()) {
  error_code gone_already;
  address_ = to_text(socket_.remote_endpoint(gone_already));
  std::ignore = socket_.set_option(tcp::no_delay(true), gone_already);
  std::ignore = socket_.set_option(tcp::socket::keep_alive(true), gone_already);
  // Else the kernel would hide megabytes of a stalled client's backlog.
  const int unsent = bytes_when_behind;
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent, sizeof unsent);
}

asio::awaitable<void> Connection::converse(std::shared_ptr<Link> link, const Tokens& tokens,
                                           Handler handler) {
  asio::co_spawn(socket_.get_executor(), write_all(link),
                 [self = shared_from_this()](const std::exception_ptr&) { self->close(); });
  Gate gate(tokens);
  while (!finishing_) {
    if (unanswered_ >= most_unanswered || unsent_bytes_ >= bytes_to_pause_at) {
      co_await await_change();
      continue;
    }
    Call call{.peer = shared_from_this()};
    try {
      gate.admit(co_await link->read(), call);
      handler(std::move(call));
    } catch (const TooLong& error) {
      call.answer_with(
          [&](v1::Reply&) { throw Refusal(v1::Error::MALFORMED, "{}", error.what()); });
      finishing_ = true;
    } catch (const Refusal& refusal) {
      call.fail();
      if (refusal.code == v1::Error::UNAUTHENTICATED)
        spdlog::warn("{} gave no valid token, and was turned away", address_);
      finishing_ |=
          refusal.code == v1::Error::UNAUTHENTICATED || refusal.code == v1::Error::MALFORMED;
    } catch (const boost::system::system_error&) {
      break;
    }
    ++unanswered_;
    has_spoken_ = gate.has_admitted();
    if (has_spoken_) last_active_ = Clock::now();
  }
  finish();
  while (!gone_) co_await await_change();
}

asio::awaitable<void> Connection::write_all(std::shared_ptr<Link> link) {
  while (!gone_ && (!finishing_ || unanswered_ > 0 || !outbox_.empty())) {
    if (outbox_.empty()) {
      co_await await_change();
      continue;
    }
    std::string reply = std::move(outbox_.front());
    outbox_.pop_front();
    const std::size_t size = reply.size();
    write_deadline_ = Clock::now() + time_to_take_reply + 1s * (size / least_bytes_a_second);
    co_await link->write(std::move(reply));
    write_deadline_ = Clock::time_point::max();
    unsent_bytes_ -= size;
    changed_.cancel();
  }
}

asio::awaitable<void> Connection::await_change() {
  error_code cancelled;
  co_await changed_.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
}

void Connection::send(std::string reply, bool answers) {
  if (gone_) return;
  const bool overflows = unsent_bytes_.fetch_add(reply.size()) > most_unsent_bytes;
  asio::post(changed_.get_executor(), [self = shared_from_this(), reply = std::move(reply), answers,
                                       overflows]() mutable {
    if (overflows && !self->gone_) {
      spdlog::warn("{} was dropped, since it took its replies too slowly", self->address_);
      self->close();
    }
    if (self->gone_) return;
    if (answers) --self->unanswered_;
    if (answers && self->has_spoken_) self->last_active_ = Clock::now();
    self->outbox_.push_back(std::move(reply));
    self->changed_.cancel();
  });
}

bool Connection::is_behind() const { return unsent_bytes_ > bytes_when_behind; }

const char* Connection::overdue(Clock::time_point now) const {
  if (now > write_deadline_) return "it took its replies too slowly";
  if (!has_spoken_) return now - last_active_ > time_to_speak ? "it made no request" : nullptr;
  return idleness() && now - last_active_ > time_to_idle ? "it was idle" : nullptr;
}

std::optional<std::pair<bool, Connection::Clock::time_point>> Connection::idleness() const {
  // One that has hung up while it waits for an answer cannot be told from one that has only stopped
  // writing.
  if (has_spoken_ && !finishing_ && (subscribed_ || unanswered_ > 0)) return std::nullopt;
  return std::pair(has_spoken_, last_active_);
}

void Connection::finish() {
  finishing_ = true;
  changed_.cancel();
}

void Connection::close() {
  gone_ = true;
  outbox_.clear();
  error_code closed_already;
  std::ignore = socket_.close(closed_already);
  finish();
}

}  // namespace camtrig::control
