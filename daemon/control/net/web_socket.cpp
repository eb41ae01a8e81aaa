#include "daemon/control/net/web_socket.hpp"

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/ssl.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "daemon/control/net/tls.hpp"

namespace camtrig::control {
namespace {

namespace beast = boost::beast;

template <class Stream>
class WebSocketLink final : public Link {
 public:
  explicit WebSocketLink(Stream& below) : stream(below) {
    stream.binary(true);
    stream.auto_fragment(false);
    stream.read_message_max(longest_request);
  }

  asio::awaitable<std::string> read() override {
    beast::flat_buffer buffer;
    co_await stream.async_read(buffer, asio::use_awaitable);
    co_return beast::buffers_to_string(buffer.data());
  }

  asio::awaitable<void> write(std::string message) override {
    co_await stream.async_write(asio::buffer(message), asio::use_awaitable);
  }

  /// Without compression, which would take a core from analysis and gain little on noisy pixels.
  beast::websocket::stream<Stream&, false> stream;
};

}  // namespace

template <class Stream>
asio::awaitable<std::shared_ptr<Link>> accept_web_socket(Stream& stream,
                                                         const HttpRequest& request) {
  const auto link = std::make_shared<WebSocketLink<Stream>>(stream);
  co_await link->stream.async_accept(request, asio::use_awaitable);
  co_return link;
}

template asio::awaitable<std::shared_ptr<Link>> accept_web_socket(asio::ip::tcp::socket&,
                                                                  const HttpRequest&);
template asio::awaitable<std::shared_ptr<Link>> accept_web_socket(TlsStream&, const HttpRequest&);

}  // namespace camtrig::control
