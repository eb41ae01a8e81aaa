#pragma once

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <memory>

#include "daemon/control/net/link.hpp"

namespace camtrig::control {

using HttpRequest = boost::beast::http::request<boost::beast::http::empty_body>;

/// Answers the handshake that `request` began, on a socket or a TlsStream that outlives the link.
/// Throws system_error if it is none, once the client has been told.
template <class Stream>
asio::awaitable<std::shared_ptr<Link>> accept_web_socket(Stream& stream,
                                                         const HttpRequest& request);

}  // namespace camtrig::control
