#pragma once

#include <boost/asio/awaitable.hpp>
#include <memory>

#include "daemon/control/net/connection.hpp"
#include "daemon/control/net/server.hpp"
#include "daemon/control/net/tls.hpp"

namespace camtrig::control {

/// What every connection of a server shares.
struct Site {
  Tokens tokens;
  std::optional<asio::ssl::context> tls;
  Handlers handlers;
};

/// Answers one HTTP request on a connection that has just been accepted. One for /ws lasts as long
/// as its WebSocket.
asio::awaitable<void> serve_web(std::shared_ptr<Connection> connection, Site& site);

}  // namespace camtrig::control
