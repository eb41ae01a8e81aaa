#include "daemon/control/net/web.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "daemon/address.hpp"
#include "daemon/control/net/web_socket.hpp"
#include "daemon/web/assets.hpp"

namespace camtrig::control {
namespace {

namespace http = boost::beast::http;
using Request = HttpRequest;
using Response = http::response<http::string_body>;

Response respond(http::status status, std::string body,
                 const char* type = "text/plain; charset=utf-8") {
  Response response(status, 11, std::move(body));
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  // The page loads nothing from elsewhere, and no other site may frame it or load from it.
  response.set("Content-Security-Policy",
               "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
               "frame-ancestors 'none'");
  response.set("Cross-Origin-Resource-Policy", "same-origin");
  return response;
}

/// Without a token, only this keeps out a site that points its own name at 127.0.0.1.
bool names_this_machine(const Request& request) {
  const std::string host(request[http::field::host]);
  const auto address = parse_address(
      host.ends_with(']') || host.find(':') == std::string::npos ? host + ":0" : host);
  boost::system::error_code no_address;
  return address && (address->host == "localhost" ||
                     asio::ip::make_address(address->host, no_address).is_loopback());
}

std::string_view bearer_token(const Request& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view given = request[http::field::authorization];
  return given.starts_with(scheme) ? given.substr(scheme.size()) : "";
}

asio::awaitable<std::string> fetch_metrics(const Site& site) {
  const auto ask = [&site](auto resume) {
    site.handlers.metrics(
        [resume = std::make_shared<decltype(resume)>(std::move(resume))](std::string text) {
          asio::post(asio::get_associated_executor(*resume),
                     [resume, text = std::move(text)]() mutable { (*resume)(std::move(text)); });
        });
  };
  return asio::async_initiate<decltype(asio::use_awaitable), void(std::string)>(
      ask, asio::use_awaitable);
}

/// A browser lets any site open a WebSocket to any other, and only says which site it was.
bool comes_from_another_site(const Request& request, const Site& site) {
  const auto origin = request.find(http::field::origin);
  const std::string own =
      (site.tls ? "https://" : "http://") + std::string(request[http::field::host]);
  return origin != request.end() && !boost::beast::iequals(origin->value(), own);
}

std::optional<Response> refusal_of(const Request& request, const Site& site) {
  if (!site.tokens.are_needed() && !names_this_machine(request))
    return respond(http::status::forbidden, "Use localhost or 127.0.0.1 as the host.\n");
  if (comes_from_another_site(request, site))
    return respond(http::status::forbidden, "Only the daemon's own page may ask.\n");
  return std::nullopt;
}

std::string_view path_of(const Request& request) {
  const std::string_view target = request.target();
  return target.substr(0, target.find('?'));
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): it misses that Asio sets up each coroutine

asio::awaitable<Response> answer_metrics(const Request& request, const Site& site) {
  if (site.tokens.rights_of(bearer_token(request)) == Rights::none) {
    Response refusal =
        respond(http::status::unauthorized, "Send a token, as Authorization: Bearer TOKEN.\n");
    refusal.set(http::field::www_authenticate, "Bearer");
    co_return refusal;
  }
  std::string metrics = co_await fetch_metrics(site);
  co_return respond(http::status::ok, std::move(metrics),
                    "text/plain; version=0.0.4; charset=utf-8");
}

/// The page's files need no token: they are the same for every daemon.
asio::awaitable<Response> answer(const Request& request, const Site& site) {
  if (request.method() == http::verb::get) {
    if (path_of(request) == "/metrics") co_return co_await answer_metrics(request, site);
    for (const web::Asset& asset : web::assets())
      if (path_of(request) == asset.path)
        co_return respond(http::status::ok, std::string(asset.bytes), asset.type);
  }
  co_return respond(http::status::not_found,
                    "There are only the page at /, its WebSocket at /ws, and GET /metrics.\n");
}

template <class Stream>
asio::awaitable<void> serve(Stream& stream, Connection& connection, const Site& site) {
  boost::beast::flat_buffer buffer(16 << 10);
  Request request;
  co_await http::async_read(stream, buffer, request, asio::use_awaitable);
  std::optional<Response> response = refusal_of(request, site);
  if (!response && path_of(request) == "/ws") {
    const std::shared_ptr<Link> link = co_await accept_web_socket(stream, request);
    co_return co_await connection.converse(link, site.tokens, site.handlers.request);
  }
  if (!response) response = co_await answer(request, site);
  response->keep_alive(false);
  response->prepare_payload();
  co_await http::async_write(stream, *response, asio::use_awaitable);
}

}  // namespace

asio::awaitable<void> serve_web(std::shared_ptr<Connection> connection, Site& site) {
  if (!site.tls) co_return co_await serve(connection->socket(), *connection, site);
  TlsStream stream(connection->socket(), *site.tls);
  co_await stream.async_handshake(TlsStream::server, asio::use_awaitable);
  co_await serve(stream, *connection, site);
}

// NOLINTEND(clang-analyzer-core.NullDereference)

}  // namespace camtrig::control
