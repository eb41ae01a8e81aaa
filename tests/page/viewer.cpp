#include "tests/page/viewer.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace camtrig::test {

namespace asio = boost::asio;

struct Viewer::Parts {
  asio::io_context io;
  boost::beast::websocket::stream<asio::ip::tcp::socket, false> stream{io};
  boost::beast::flat_buffer buffer;
};

Viewer::Viewer(const Served& daemon) : parts_(std::make_unique<Parts>()) {
  auto& stream = parts_->stream;
  stream.next_layer().connect(
      {asio::ip::address_v4::loopback(), static_cast<asio::ip::port_type>(daemon.web_port)});
  stream.next_layer().set_option(asio::ip::tcp::no_delay(true));
  stream.handshake("localhost", "/ws");
  stream.binary(true);
}

Viewer::~Viewer() = default;

void Viewer::send_bytes(const std::string& message) { parts_->stream.write(asio::buffer(message)); }

v1::Reply Viewer::receive() {
  parts_->buffer.clear();
  const auto size = static_cast<int>(parts_->stream.read(parts_->buffer));
  v1::Reply reply;
  if (!reply.ParseFromArray(parts_->buffer.data().data(), size))
    throw Error("the server has sent what is no reply");
  return reply;
}

}  // namespace camtrig::test
