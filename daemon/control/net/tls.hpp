#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <filesystem>

#include "core/error.hpp"
#include "daemon/control/credentials.hpp"

namespace camtrig::control {

using TlsStream = boost::asio::ssl::stream<boost::asio::ip::tcp::socket&>;

/// For either side. A client trusts nothing but the folder's certificate.
inline boost::asio::ssl::context tls_context(const std::filesystem::path& dir, bool serves) {
  namespace ssl = boost::asio::ssl;
  ssl::context context(serves ? ssl::context::tls_server : ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  std::filesystem::path file = dir / certificate_file;
  try {
    if (serves) {
      context.use_certificate_chain_file(file);
      context.use_private_key_file(file = dir / key_file, ssl::context::pem);
    } else {
      context.load_verify_file(file);
      context.set_verify_mode(ssl::verify_peer);
      // So that one which an authority has signed does too, without that authority's.
      X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context.native_handle()),
                                  X509_V_FLAG_PARTIAL_CHAIN);
    }
  } catch (const boost::system::system_error& error) {
    throw UsageError("cannot use {}: {}; `camtrig credentials DIR` makes such a folder",
                     file.native(),
                     access(file.c_str(), R_OK) == 0 ? error.code().message() : errno_text());
  }
  return context;
}

}  // namespace camtrig::control
