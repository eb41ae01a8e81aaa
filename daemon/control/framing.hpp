#pragma once

#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"

// On the socket, each message follows its length, as four bytes with the highest first.

namespace camtrig::control {

constexpr std::size_t prefix_bytes = 4;
constexpr std::size_t longest_request = 256 << 10;

inline std::string framed(std::string_view message) {
  std::string bytes(prefix_bytes, '\0');
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(bytes.data()), message.size());
  return bytes.append(message);
}

class TooLong : public Error {
 public:
  using Error::Error;
};

/// Cuts a stream into messages, however it arrives. It takes memory only for what has arrived.
class Deframer {
 public:
  explicit Deframer(std::size_t longest) : longest_(longest) {}

  void add(std::string_view bytes) {
    held_.erase(0, std::exchange(taken_, 0));
    held_.append(bytes);
  }

  /// The next whole message. Throws TooLong as soon as a length says so.
  std::optional<std::string> take() {
    const std::string_view rest = std::string_view(held_).substr(taken_);
    if (rest.size() < prefix_bytes) return std::nullopt;
    const std::size_t length =
        boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(rest.data()));
    if (length > longest_)
      throw TooLong(
          "a message of {} bytes is over the limit of {}: put its length before it, as 4 bytes "
          "with the highest first",
          length, longest_);
    if (rest.size() - prefix_bytes < length) return std::nullopt;
    taken_ += prefix_bytes + length;
    return std::string(rest.substr(prefix_bytes, length));
  }

 private:
  std::size_t longest_;
  std::string held_;
  std::size_t taken_ = 0;
};

}  // namespace camtrig::control
