#pragma once

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <memory>

#include "daemon/control/call.hpp"
#include "daemon/control/net/link.hpp"

namespace camtrig::control {

using asio::ip::tcp;

/// One client, from the moment it is accepted. Apart from Peer's members, for the network's thread.
class Connection final : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  using Clock = std::chrono::steady_clock;
  using Handler = std::function<void(Call)>;

  explicit Connection(tcp::socket socket);

  tcp::socket& socket() { return socket_; }

  /// Passes on requests and sends replies, until either side ends it. The link is over `socket`.
  asio::awaitable<void> converse(std::shared_ptr<Link> link, const Tokens& tokens, Handler handler);

  /// Why it should be closed for being slow or silent, if it should.
  const char* overdue(Clock::time_point now) const;
  /// Those with the least claim to stay come first; nothing if it is in use.
  std::optional<std::pair<bool, Clock::time_point>> idleness() const;
  /// Takes no more requests, and closes once all is answered and sent.
  void finish();
  void close();

  void answer(std::string reply) override { send(std::move(reply), true); }
  void tell(std::string reply) override { send(std::move(reply), false); }
  bool is_behind() const override;
  bool is_gone() const override { return gone_; }
  void set_subscribed(bool subscribed) override { subscribed_ = subscribed; }
  const std::string& address() const override { return address_; }

 private:
  void send(std::string reply, bool answers);
  asio::awaitable<void> write_all(std::shared_ptr<Link> link);
  asio::awaitable<void> await_change();

  tcp::socket socket_;
  asio::steady_timer changed_;  ///< Never expires; it is cancelled to wake the reader and writer.
  std::string address_;
  std::deque<std::string> outbox_;
  int unanswered_ = 0;
  bool has_spoken_ = false;
  bool finishing_ = false;
  Clock::time_point last_active_ = Clock::now();
  Clock::time_point write_deadline_ = Clock::time_point::max();
  std::atomic<std::size_t> unsent_bytes_ = 0;
  std::atomic<bool> subscribed_ = false;
  std::atomic<bool> gone_ = false;
};

std::string to_text(const tcp::endpoint& endpoint);

}  // namespace camtrig::control
