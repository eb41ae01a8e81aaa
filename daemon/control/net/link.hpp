#pragma once

#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <string>

#include "daemon/control/framing.hpp"

namespace camtrig::control {

namespace asio = boost::asio;

/// Carries whole messages. One read and one write may be under way together. Each throws
/// system_error once the other side has gone.
class Link {
 public:
  virtual ~Link() = default;
  virtual asio::awaitable<std::string> read() = 0;
  virtual asio::awaitable<void> write(std::string message) = 0;
};

/// Over a socket, or TLS on one.
template <class Stream>
class FramedLink final : public Link {
 public:
  template <class... Args>
  explicit FramedLink(std::size_t longest, Args&... args) : stream(args...), deframer_(longest) {}

  asio::awaitable<std::string> read() override {
    while (true) {
      if (std::optional<std::string> message = deframer_.take()) co_return std::move(*message);
      const std::size_t size =
          co_await stream.async_read_some(asio::buffer(buffer_), asio::use_awaitable);
      deframer_.add({buffer_.data(), size});
    }
  }

  asio::awaitable<void> write(std::string message) override {
    message = framed(message);
    co_await asio::async_write(stream, asio::buffer(message), asio::use_awaitable);
  }

  Stream stream;

 private:
  Deframer deframer_;
  std::array<char, 16 << 10> buffer_{};
};

}  // namespace camtrig::control
