#include "daemon/wiring/udp.hpp"

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "core/error.hpp"
#include "daemon/address.hpp"

namespace camtrig::wiring {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

udp::endpoint endpoint_of(const std::string& text) {
  const std::optional<Address> given = parse_address(text);
  error_code error;
  const asio::ip::address address = asio::ip::make_address(given ? given->host : "", error);
  if (error)
    throw UsageError(
        "expected a port up to 65535, alone or after an address in numbers, such as "
        "192.0.2.7:5000 or [::1]:5000");
  return {address, given->port};
}

std::string text_of(const udp::endpoint& endpoint) {
  return address_text({endpoint.address().to_string(), endpoint.port()});
}

struct Socket {
  explicit Socket(const std::string& address)
      : endpoint(endpoint_of(address)), socket(context, endpoint.protocol()) {
    socket.non_blocking(true);
  }

  asio::io_context context;
  udp::endpoint endpoint;
  udp::socket socket;
};

/// Of the last datagram. The first call makes the kernel stamp those that follow.
UtcTime arrival_time(udp::socket& socket) {
  timespec time{};
  if (ioctl(socket.native_handle(), SIOCGSTAMPNS, &time) != 0)
    return std::chrono::system_clock::now();
  return UtcTime(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

}  // namespace

struct UdpSender::Parts : Socket {
  using Socket::Socket;
};

UdpSender::UdpSender(const std::string& address) : parts_(std::make_unique<Parts>(address)) {
  if (parts_->endpoint.port() == 0) throw UsageError("expected a port from 1 to 65535");
}

UdpSender::~UdpSender() = default;

bool UdpSender::send(std::span<const std::byte> bytes) {
  // Not connected: there, a listener that was away would cost the next datagram too.
  error_code error;
  parts_->socket.send_to(asio::buffer(bytes.data(), bytes.size()), parts_->endpoint, 0, error);
  return !error;
}

struct UdpReceiver::Parts : Socket {
  using Socket::Socket;
};

UdpReceiver::UdpReceiver(const std::string& address) : parts_(std::make_unique<Parts>(address)) {
  arrival_time(parts_->socket);
  try {
    parts_->socket.bind(parts_->endpoint);
  } catch (const boost::system::system_error& error) {
    throw Error("cannot listen there: {}; use a free port on an address of this machine",
                error.code().message());
  }
}

UdpReceiver::~UdpReceiver() = default;

std::string UdpReceiver::address() const { return text_of(parts_->socket.local_endpoint()); }

std::optional<UdpReceiver::Arrival> UdpReceiver::receive(std::chrono::milliseconds patience) {
  udp::socket& socket = parts_->socket;
  pollfd readable{socket.native_handle(), POLLIN, 0};
  if (poll(&readable, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
  std::array<char, 256> bytes{};
  udp::endpoint sender;
  error_code error;
  const std::size_t size = socket.receive_from(asio::buffer(bytes), sender, 0, error);
  if (error) return std::nullopt;
  return Arrival{{bytes.data(), size}, text_of(sender), arrival_time(socket)};
}

}  // namespace camtrig::wiring
