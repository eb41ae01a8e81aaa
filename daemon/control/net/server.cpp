#include "daemon/control/net/server.hpp"

#include <google/protobuf/stubs/logging.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/redirect_error.hpp>
#include <future>
#include <list>

#include "daemon/address.hpp"
#include "daemon/control/net/web.hpp"

namespace camtrig::control {
namespace {

using namespace std::chrono_literals;
using boost::system::error_code;
using Serve = asio::awaitable<void> (*)(std::shared_ptr<Connection>, Site&);

constexpr std::size_t most_connections = 512;
constexpr auto time_for_last_replies = 500ms;

asio::awaitable<void> serve_socket(std::shared_ptr<Connection> connection, Site& site) {
  std::shared_ptr<Link> link;
  if (site.tls) {
    const auto secure =
        std::make_shared<FramedLink<TlsStream>>(longest_request, connection->socket(), *site.tls);
    co_await secure->stream.async_handshake(TlsStream::server, asio::use_awaitable);
    link = secure;
  } else {
    link = std::make_shared<FramedLink<tcp::socket&>>(longest_request, connection->socket());
  }
  co_await connection->converse(link, site.tokens, site.handlers.request);
}

tcp::endpoint endpoint_of(asio::io_context& io, const char* key, const std::string& text,
                          bool is_secure) {
  const Address address = parse_address(text).value();
  error_code error;
  const auto found = tcp::resolver(io).resolve(address.host, std::to_string(address.port),
                                               tcp::resolver::numeric_service, error);
  if (error) throw config::refusal(key, text, "{}", error.message());
  const auto first_v4 = std::ranges::find_if(
      found, [](const auto& entry) { return entry.endpoint().address().is_v4(); });
  const tcp::endpoint endpoint = *(first_v4 == found.end() ? found.begin() : first_v4);
  if (!endpoint.address().is_loopback() && !is_secure)
    throw config::refusal(
        key, text,
        "other machines could reach that, so it needs TLS and a token: make them with "
        "`camtrig credentials DIR`, and set control.credentials = \"DIR\"");
  return endpoint;
}

}  // namespace

struct Server::Parts {
  /// With `any_port`, takes a free port if that one is not.
  void listen(const char* key, const tcp::endpoint& endpoint, bool any_port, Serve serve) {
    try {
      acceptors.emplace_back(io, endpoint);
    } catch (const boost::system::system_error& error) {
      if (!any_port || error.code() != asio::error::address_in_use)
        throw Error(
            "cannot listen on {}: {}; if another camtrig runs here, give this one its own {}",
            to_text(endpoint), error.code().message(), key);
      spdlog::warn("{} is taken, so {} is another port", to_text(endpoint), key);
      acceptors.emplace_back(io, tcp::endpoint(endpoint.address(), 0));
    }
    asio::co_spawn(io, accept(acceptors.back(), serve), asio::detached);
  }

  std::string last_address() const { return to_text(acceptors.back().local_endpoint()); }

  asio::awaitable<void> accept(tcp::acceptor& acceptor, Serve serve) {
    while (acceptor.is_open()) {
      error_code error;
      tcp::socket socket =
          co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (!error) {
        admit(std::make_shared<Connection>(std::move(socket)), serve);
      } else if (acceptor.is_open()) {
        // Most likely out of descriptors, which trying again at once would not mend.
        asio::steady_timer pause(io, 100ms);
        co_await pause.async_wait(asio::use_awaitable);
      }
    }
  }

  void admit(const std::shared_ptr<Connection>& connection, Serve serve) {
    std::erase_if(connections, [](const auto& known) { return known->is_gone(); });
    if (connections.size() >= most_connections && !make_room())
      return spdlog::warn("{} was turned away, since {} clients are busy", connection->address(),
                          most_connections);
    connections.push_back(connection);
    asio::co_spawn(io, serve(connection, site),
                   [connection](const std::exception_ptr&) { connection->close(); });
  }

  /// Silent connections must not lock an operator out.
  bool make_room() {
    std::shared_ptr<Connection> idlest;
    for (const auto& known : connections)
      if (known->idleness() && (!idlest || known->idleness() < idlest->idleness())) idlest = known;
    if (idlest) idlest->close();
    return idlest != nullptr;
  }

  asio::awaitable<void> drop_overdue() {
    while (!stopping) {
      std::erase_if(connections, [](const auto& connection) {
        const char* why = connection->overdue(Connection::Clock::now());
        if (why != nullptr && !connection->is_gone()) {
          spdlog::warn("{} was dropped, since {}", connection->address(), why);
          connection->close();
        }
        return connection->is_gone();
      });
      sweep.expires_after(1s);
      co_await sweep.async_wait(asio::use_awaitable);
    }
  }

  void wind_up() {
    stopping = true;
    sweep.cancel();
    for (tcp::acceptor& acceptor : acceptors) acceptor.close();
    for (const auto& connection : connections) connection->finish();
  }

  Site site;
  asio::io_context io{1};
  std::list<tcp::acceptor> acceptors;
  std::list<std::shared_ptr<Connection>> connections;
  asio::steady_timer sweep{io};
  bool stopping = false;
  std::future<void> running;
};

Server::Server(const ControlSettings& settings, bool any_port, Handlers handlers)
    : parts_(new Parts{{Tokens(settings.credentials), std::nullopt, std::move(handlers)}}) {
  // Protobuf would print a line for each garbled request.
  google::protobuf::SetLogHandler(nullptr);
  Parts& parts = *parts_;
  const bool is_secure = settings.credentials.has_value();
  if (is_secure) parts.site.tls = tls_context(*settings.credentials, true);
  const auto resolve = [&](const char* key,
                           const std::string& text) -> std::optional<tcp::endpoint> {
    if (text == switched_off) return std::nullopt;
    return endpoint_of(parts.io, key, text, is_secure);
  };
  const auto socket = resolve("control.listen", settings.listen);
  const auto web = resolve("control.web", settings.web);

  const ControlSettings defaults;
  if (socket) {
    parts.listen("control.listen", *socket, any_port && settings.listen == defaults.listen,
                 serve_socket);
    spdlog::info("listening on {}{}", parts.last_address(), is_secure ? " with TLS" : "");
  }
  if (web) {
    // A second daemon need not be given this port too: no command goes astray without it.
    parts.listen("control.web", *web, settings.web == defaults.web, serve_web);
    page_address_ = fmt::format("{}://{}/", is_secure ? "https" : "http", parts.last_address());
    spdlog::info("serving the page at {}, and /metrics", page_address_);
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): if the network's thread has thrown, that is a crash
Server::~Server() { stop(); }

void Server::start() {
  asio::co_spawn(parts_->io, parts_->drop_overdue(), asio::detached);
  parts_->running = std::async(std::launch::async, [&io = parts_->io] { io.run(); });
}

void Server::stop() {
  Parts& parts = *parts_;
  if (!parts.running.valid()) return;
  asio::post(parts.io, [&parts] { parts.wind_up(); });
  parts.running.wait_for(time_for_last_replies);
  parts.io.stop();
  parts.running.get();
}

}  // namespace camtrig::control
