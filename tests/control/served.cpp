#include "tests/control/served.hpp"

#include <arpa/inet.h>
#include <google/protobuf/text_format.h>
#include <netinet/tcp.h>

#include <cstring>
#include <thread>

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;

int port_after(const std::string& log, const std::string& text) {
  return std::stoi(log.substr(log.find(text) + text.size(), 5));
}

}  // namespace

void Served::configure(const std::string& settings) const {
  write_file(dir / "rig.toml", "recording.dir = 'out'\n" + settings);
}

void Served::start(const std::string& settings, const Words& launcher) {
  configure(settings);
  Words words = camtrig({"serve", dir / "rig.toml", "--json"});
  words.insert(words.begin(), launcher.begin(), launcher.end());
  process.emplace(words);
  std::string log = process->await_log("recordings go to");
  // It may have taken its ports a first time, with settings that it then refused.
  log.erase(0, log.rfind("listening on"));
  port = port_after(log, "listening on 127.0.0.1:");
  web_port = port_after(log, "://127.0.0.1:");
}

Outcome Served::stop(int signal) {
  process->signal(signal);
  return process->finish();
}

Words Served::command(Words words) const {
  words.insert(words.end(), {"--server", fmt::format("127.0.0.1:{}", port)});
  words.insert(words.end(), client_options.begin(), client_options.end());
  return camtrig(words);
}

json Served::ask(const Words& words) const {
  const Words whole = command(words);
  return answer({whole.begin() + 1, whole.end()});
}

json Served::await(const std::function<bool(const json&)>& condition) const {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (true) {
    json camera = ask({"status"}).at("cameras").at(0);
    if (condition(camera)) return camera;
    if (std::chrono::steady_clock::now() > deadline)
      throw Error("waited in vain: {}", camera.dump());
    std::this_thread::sleep_for(10ms);
  }
}

json Served::await_state(const std::string& state) const {
  return await([&](const json& camera) { return camera.at("state") == state; });
}

Wire::Wire(int port, std::optional<int> receive_buffer)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 60};
  const int on = 1;
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (receive_buffer)
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &*receive_buffer, sizeof(int));
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (socket_.get() < 0 ||
      connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw Error("cannot connect: {}", errno_text());
}

std::string Wire::frame(const std::string& message) {
  const std::uint32_t length = htonl(message.size());
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

v1::Request Wire::request(const std::string& text) {
  v1::Request request;
  request.set_version(1);
  if (!google::protobuf::TextFormat::MergeFromString(text, &request))
    throw Error("no request: {}", text);
  return request;
}

bool Wire::send_bytes(std::string_view bytes) const {
  return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

void Wire::stop_sending() const { shutdown(socket_.get(), SHUT_WR); }

bool Wire::read(std::string& into) const {
  const ssize_t size = recv(socket_.get(), into.data(), into.size(), MSG_WAITALL);
  if (size < 0 && errno == EAGAIN) throw Error("the server has sent nothing for a minute");
  return size == std::ssize(into);
}

std::optional<v1::Reply> Wire::receive() const {
  std::uint32_t length = 0;
  std::string bytes(sizeof length, '\0');
  if (!read(bytes)) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.resize(ntohl(length));
  if (!read(bytes)) return std::nullopt;
  v1::Reply reply;
  if (!reply.ParseFromString(bytes)) throw Error("the server has sent what is no reply");
  return reply;
}

v1::Reply Wire::ask(const std::string& text) const {
  send(request(text));
  return receive().value();
}

}  // namespace camtrig::test
