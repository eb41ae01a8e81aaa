#include "daemon/client/client.hpp"

#include <pwd.h>
#include <unistd.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/use_future.hpp>

#include "daemon/address.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/net/link.hpp"
#include "daemon/control/net/tls.hpp"

namespace camtrig::cli {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace control;

constexpr std::chrono::seconds time_to_connect{10};
constexpr std::size_t longest_reply = 1 << 30;

/// The settings of the daemon to talk to, as far as the command line tells them.
ControlSettings target_of(const Arguments& arguments) {
  ControlSettings target;
  if (arguments.settings.file) target = load_settings({.file = arguments.settings.file}).control;
  if (arguments.server) target.listen = *arguments.server;
  if (arguments.credentials) target.credentials = arguments.credentials;
  return target;
}

Address address_of(const std::string& text) {
  std::optional<Address> address = parse_address(text);
  if (!address || address->port == 0)
    throw UsageError("--server {:.200}: write HOST:PORT, such as {}", text,
                     ControlSettings{}.listen);
  // A daemon that listens on every address does so on this one too.
  if (address->host == "0.0.0.0" || address->host == "::") address->host = "localhost";
  return *address;
}

std::string token_in(const std::filesystem::path& dir) {
  for (const char* name : {token_file, read_token_file})
    if (const auto token = read_token(dir / name)) return *token;
  throw UsageError("{} holds neither {} nor {}: copy one from the server's credentials",
                   dir.native(), token_file, read_token_file);
}

std::string own_name() {
  const passwd* user = getpwuid(geteuid());  // NOLINT(concurrency-mt-unsafe): no other thread runs
  return valid_utf8(fmt::format(
      "{}@{}", user != nullptr ? user->pw_name : std::to_string(geteuid()), asio::ip::host_name()));
}

}  // namespace

struct Client::Parts {
  template <class T>
  T complete(asio::awaitable<T> work, Patience patience) {
    std::future<T> result = asio::co_spawn(io, std::move(work), asio::use_future);
    io.restart();
    patience ? io.run_for(*patience) : io.run();
    if (!io.stopped())
      throw Error("{} has not answered in {} s", address_text(address), patience->count());
    return result.get();
  }

  asio::awaitable<void> connect() {
    tcp::resolver resolver(io);
    const auto endpoints = resolver.resolve(address.host, std::to_string(address.port));
    co_await asio::async_connect(socket, endpoints, asio::use_awaitable);
    socket.set_option(tcp::no_delay(true));
    socket.set_option(tcp::socket::keep_alive(true));
    link = std::make_unique<FramedLink<tcp::socket&>>(longest_reply, socket);
  }

  asio::awaitable<void> secure() {
    auto secured = std::make_unique<FramedLink<TlsStream>>(longest_reply, socket, *tls);
    TlsStream& stream = secured->stream;
    link = std::move(secured);
    stream.set_verify_callback(asio::ssl::host_name_verification(address.host));
    co_await stream.async_handshake(TlsStream::client, asio::use_awaitable);
  }

  [[noreturn]] void complain_of_end(const char* cause) const {
    throw Error(
        "{} has ended the connection ({}){}", address_text(address), cause,
        has_answered || tls ? "" : "; if it has control.credentials, give --credentials DIR");
  }

  Address address;
  v1::Request envelope;
  bool has_answered = false;
  std::optional<asio::ssl::context> tls;
  asio::io_context io{1};
  tcp::socket socket{io};
  std::unique_ptr<Link> link;
};

Client::Client(const Arguments& arguments) : parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  const ControlSettings target = target_of(arguments);
  parts.address = address_of(target.listen);
  parts.envelope.set_version(protocol_version);
  parts.envelope.set_client(own_name());
  parts.envelope.set_camera(valid_utf8(arguments.settings.camera.value_or("")));
  if (target.credentials) {
    parts.tls = tls_context(*target.credentials, false);
    parts.envelope.set_token(token_in(*target.credentials));
  }
  try {
    parts.complete(parts.connect(), time_to_connect);
    if (parts.tls) parts.complete(parts.secure(), time_to_connect);
  } catch (const boost::system::system_error& error) {
    if (!parts.link)
      throw Error(
          "no daemon answers at {}: {}; start `camtrig serve`, or give its --server HOST:PORT",
          address_text(parts.address), error.code().message());
    throw Error(
        "cannot make a TLS connection to {}: {}; the server needs control.credentials with the "
        "same {}, made for the name {}",
        address_text(parts.address), error.code().message(), certificate_file, parts.address.host);
  }
}

Client::~Client() = default;

v1::Reply Client::ask(v1::Request request, Patience patience) {
  Parts& parts = *parts_;
  parts.envelope.set_id(parts.envelope.id() + 1);
  request.MergeFrom(parts.envelope);
  if (request.ByteSizeLong() > longest_request)
    throw UsageError("the request has {} bytes, and the limit is {}", request.ByteSizeLong(),
                     longest_request);
  try {
    parts.complete(parts.link->write(request.SerializeAsString()), usual_patience);
  } catch (const boost::system::system_error& error) {
    parts.complain_of_end(error.code().message().c_str());
  }
  return receive(patience);
}

v1::Reply Client::receive(Patience patience) {
  Parts& parts = *parts_;
  v1::Reply reply;
  try {
    if (!reply.ParseFromString(parts.complete(parts.link->read(), patience)))
      parts.complain_of_end("it does not speak camtrig's protocol");
  } catch (const TooLong&) {
    parts.complain_of_end("it does not speak camtrig's protocol");
  } catch (const boost::system::system_error& error) {
    parts.complain_of_end(error.code().message().c_str());
  }
  parts.has_answered = true;
  if (!reply.has_error()) return reply;
  const v1::Error& error = reply.error();
  const bool was_wrong = error.code() == v1::Error::INVALID ||
                         error.code() == v1::Error::NOT_FOUND ||
                         error.code() == v1::Error::FORBIDDEN;
  if (was_wrong) throw UsageError("{}", error.message());
  throw Error("{}", error.message());
}

}  // namespace camtrig::cli
