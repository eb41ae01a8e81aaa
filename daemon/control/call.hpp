#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>

#include "core/error.hpp"
#include "daemon/control/credentials.hpp"
#include "proto/control.pb.h"

namespace camtrig::control {

constexpr std::uint32_t protocol_version = 1;

/// A failure with the code that its client is to get.
class Refusal : public Error {
 public:
  template <class... Args>
  Refusal(v1::Error::Code why, fmt::format_string<Args...> text, Args&&... args)
      : Error(text, std::forward<Args>(args)...), code(why) {}

  v1::Error::Code code;
};

/// A client at the other end of a connection. Any thread may call it, and nothing waits.
class Peer {
 public:
  virtual ~Peer() = default;

  /// The one reply to a request.
  virtual void answer(std::string reply) = 0;
  /// A further one, of a subscription.
  virtual void tell(std::string reply) = 0;
  /// Whether it has yet to take earlier replies, so that one which can be left out should be.
  virtual bool is_behind() const = 0;
  virtual bool is_gone() const = 0;
  /// One that has subscribed may stay silent.
  virtual void set_subscribed(bool subscribed) = 0;
  virtual const std::string& address() const = 0;
};

/// A request that has been let in, until it is answered, once. Any thread may do that.
struct Call {
  v1::Request request;
  std::shared_ptr<Peer> peer;
  Rights rights = Rights::none;

  void answer(v1::Reply reply) const;
  /// With the exception being handled.
  void fail() const;
  /// Answers with what `work` fills in, or with what it throws.
  void answer_with(const std::function<void(v1::Reply&)>& work) const;

  /// For the log. Safe to print, though the client says who it is.
  std::string who() const;
};

/// Fills in the reply to a request, or throws.
using Work = std::function<void(const v1::Request&, v1::Reply&)>;

/// Reads one connection's requests, and lets in those that its token allows.
class Gate {
 public:
  explicit Gate(const Tokens& tokens) : tokens_(tokens) {}

  /// Fills in the request and the rights, as far as it gets. Throws Refusal.
  void admit(const std::string& message, Call& call);
  bool has_admitted() const { return has_admitted_; }

 private:
  const Tokens& tokens_;
  Rights rights_ = Rights::none;
  bool has_admitted_ = false;
};

/// Whether the read-only token allows it.
bool only_reads(const v1::Request& request);

/// Protobuf's strings must be UTF-8, which a file's name need not be.
std::string valid_utf8(const std::string& text);

}  // namespace camtrig::control
