// Takes a connection's bytes as far as the daemon does before a camera is touched.

#include <cstdlib>

#include "daemon/control/call.hpp"
#include "daemon/control/framing.hpp"
#include "daemon/settings/settings_book.hpp"

namespace camtrig::control {
namespace {

void serve(const v1::Request& request) {
  static const SettingsBook book({.assignments = {"source=sim:still", "rule.brightness.above=9"}});
  const auto list = [](const auto& items) {
    return std::vector<std::string>(items.begin(), items.end());
  };
  const v1::Set& set = request.set();
  std::set<std::string> touched;
  if (request.has_get()) book.lines(book.full_key(request.get().key(), ""));
  if (request.has_set())
    book.edited({list(set.unset()), list(set.remove()), list(set.assign()), set.base()}, touched);
}

void converse(std::string_view bytes) {
  static const Tokens anyone(std::nullopt);
  Gate gate(anyone);
  Deframer deframer(longest_request);
  std::string seen;
  const std::size_t piece = 1 + bytes.size() % 23;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    deframer.add(bytes.substr(at, piece));
    while (const auto message = deframer.take()) {
      seen += framed(*message);
      if (!bytes.starts_with(seen)) std::abort();
      Call call;
      gate.admit(*message, call);
      serve(call.request);
    }
  }
}

}  // namespace
}  // namespace camtrig::control

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  try {
    camtrig::control::converse({bytes, size});
  } catch (const camtrig::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
