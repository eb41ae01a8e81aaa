#include "daemon/control/credentials.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <memory>

#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig::control {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr int days_valid = 3650;

template <auto Free, class T>
auto own(T* made) {
  if (made == nullptr)
    throw Error("cannot make the certificate: OpenSSL's error {:X}", ERR_get_error());
  return std::unique_ptr<T, decltype(Free)>(made, Free);
}

void require(bool succeeded) {
  if (!succeeded) throw Error("cannot make the credentials: OpenSSL's error {:X}", ERR_get_error());
}

/// Takes as long wherever the two differ.
bool is_same(std::string_view given, const std::optional<std::string>& secret) {
  return secret && given.size() == secret->size() &&
         CRYPTO_memcmp(given.data(), secret->data(), given.size()) == 0;
}

std::string new_token() {
  std::array<unsigned char, 32> bytes{};
  require(RAND_bytes(bytes.data(), bytes.size()) == 1);
  return fmt::format("{:02x}\n", fmt::join(bytes, ""));
}

std::vector<std::string> own_names() {
  std::array<char, NI_MAXHOST> text{};
  gethostname(text.data(), text.size() - 1);
  std::vector<std::string> names{text.data(), "localhost", "127.0.0.1", "::1"};
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return names;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const bool is_numeric = entry->ifa_addr != nullptr &&
                            getnameinfo(entry->ifa_addr, sizeof(sockaddr_in6), text.data(),
                                        text.size(), nullptr, 0, NI_NUMERICHOST) == 0;
    // A link-local address names an interface, which means nothing elsewhere.
    if (is_numeric && std::ranges::count(std::string_view(text.data()), '%') == 0)
      names.emplace_back(text.data());
  }
  freeifaddrs(first);
  return names;
}

void add_names(X509* certificate, const std::vector<std::string>& hosts) {
  const auto names = own<GENERAL_NAMES_free>(GENERAL_NAMES_new());
  for (const std::string& host : hosts) {
    GENERAL_NAME* name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_IPADD, host.c_str(), 0);
    if (name == nullptr)
      name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_DNS, host.c_str(), 0);
    require(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) > 0);
  }
  require(X509_add1_ext_i2d(certificate, NID_subject_alt_name, names.get(), 0, 0) == 1);
}

auto make_certificate(EVP_PKEY* key, const std::vector<std::string>& hosts) {
  auto owner = own<X509_free>(X509_new());
  X509* certificate = owner.get();
  std::uint64_t serial = 0;
  require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
  X509_NAME* subject = X509_get_subject_name(certificate);
  // From yesterday, for a client whose clock is behind.
  require(X509_set_version(certificate, X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
          X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
          X509_time_adj_ex(X509_getm_notAfter(certificate), days_valid, 0, nullptr) != nullptr &&
          X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC,
                                     reinterpret_cast<const unsigned char*>("camtrig"), -1, -1,
                                     0) == 1 &&
          X509_set_issuer_name(certificate, subject) == 1 &&
          X509_set_pubkey(certificate, key) == 1);
  add_names(certificate, hosts);
  require(X509_sign(certificate, key, EVP_sha256()) > 0);
  return owner;
}

template <class Write>
std::string pem_text(Write write) {
  const auto memory = own<BIO_free>(BIO_new(BIO_s_mem()));
  require(write(memory.get()) == 1);
  BUF_MEM* text = nullptr;
  BIO_get_mem_ptr(memory.get(), &text);
  return {text->data, text->length};
}

}  // namespace

std::optional<std::string> read_token(const std::filesystem::path& file) {
  if (std::error_code denied; !std::filesystem::exists(file, denied) && !denied)
    return std::nullopt;
  std::ifstream stream(file);
  if (!stream) throw UsageError("cannot read the token {}: {}", file.native(), errno_text());
  std::string token;
  std::getline(stream, token);
  if (token.starts_with("\xEF\xBB\xBF")) token.erase(0, 3);
  boost::trim(token);
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.size() < shortest_token || !std::ranges::all_of(token, is_plain))
    throw UsageError("{} must hold a token of {} or more ASCII letters, digits and signs",
                     file.native(), shortest_token);
  return token;
}

Tokens::Tokens(const std::optional<std::filesystem::path>& dir) {
  if (!dir) return;
  operator_ = read_token(*dir / token_file);
  reader_ = read_token(*dir / read_token_file);
  if (!operator_)
    throw UsageError("control.credentials: there is no {}; make it with `camtrig credentials {}`",
                     (*dir / token_file).native(), dir->native());
  if (operator_ == reader_)
    throw UsageError("control.credentials: {} and {} must differ", token_file, read_token_file);
}

Rights Tokens::rights_of(std::string_view token) const {
  if (!are_needed() || is_same(token, operator_)) return Rights::operate;
  return is_same(token, reader_) ? Rights::read : Rights::none;
}

std::vector<std::string> make_credentials(const std::filesystem::path& dir,
                                          std::vector<std::string> hosts) {
  for (const char* name : {certificate_file, key_file, token_file, read_token_file})
    if (std::filesystem::exists(dir / name))
      throw Error(
          "{} is there already, and clients may rely on it: delete the folder first, or name "
          "another",
          (dir / name).native());
  for (std::string& name : own_names())
    if (std::ranges::count(hosts, name) == 0) hosts.push_back(std::move(name));
  const auto key = own<EVP_PKEY_free>(EVP_EC_gen("P-256"));
  const auto certificate = make_certificate(key.get(), hosts);

  std::filesystem::create_directories(dir);
  const auto store = [&](const char* name, const std::string& text, mode_t hidden) {
    // From the start, since a file that is open stays so when its rights are taken away.
    const mode_t usual = umask(hidden);
    const File file(dir / name, O_WRONLY | O_CREAT | O_EXCL);
    umask(usual);
    file.write_at(0, std::as_bytes(std::span(text)));
    file.sync();
  };
  store(certificate_file,
        pem_text([&](BIO* to) { return PEM_write_bio_X509(to, certificate.get()); }), 022);
  store(key_file, pem_text([&](BIO* to) {
          return PEM_write_bio_PrivateKey(to, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
        }),
        077);
  store(token_file, new_token(), 077);
  store(read_token_file, new_token(), 077);
  return hosts;
}

}  // namespace camtrig::control
