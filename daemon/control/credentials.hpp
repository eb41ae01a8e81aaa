#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// A folder of credentials holds these four files. A client needs the certificate and one token.

namespace camtrig::control {

constexpr const char* certificate_file = "certificate.pem";
constexpr const char* key_file = "key.pem";
constexpr const char* token_file = "token";
constexpr const char* read_token_file = "read-token";

enum class Rights : std::uint8_t { none, read, operate };

/// Nothing if there is no such file. Throws UsageError if it is unreadable or too weak.
std::optional<std::string> read_token(const std::filesystem::path& file);

/// Tells what a token allows.
class Tokens {
 public:
  /// Without a folder, anyone may operate.
  explicit Tokens(const std::optional<std::filesystem::path>& dir);

  Rights rights_of(std::string_view token) const;
  bool are_needed() const { return operator_.has_value(); }

 private:
  std::optional<std::string> operator_;
  std::optional<std::string> reader_;
};

/// Makes two tokens, a key, and a certificate for this machine's names and addresses and for
/// `hosts`, which it returns all of. Replaces no file.
std::vector<std::string> make_credentials(const std::filesystem::path& dir,
                                          std::vector<std::string> hosts);

}  // namespace camtrig::control
