#include "daemon/control/control_settings.hpp"

#include "daemon/address.hpp"

namespace camtrig::control {
namespace {

config::Codec<std::string> address_or_off() {
  const auto text = config::text();
  return {R"("HOST:PORT", where port 0 takes any free one, or "off")",
          [text](const config::Entry& entry) -> std::optional<std::string> {
            const auto* port = std::get_if<std::int64_t>(&entry.value);
            std::string given =
                port != nullptr ? std::to_string(*port) : text.read(entry).value_or("");
            if (given != switched_off && !parse_address(given)) return std::nullopt;
            return given;
          },
          text.write};
}

}  // namespace

void ControlSettings::declare(const config::Section& section) {
  section.add("listen", listen, address_or_off(),
              "Where the control socket listens. Beyond loopback it needs `credentials`.");
  section.add("web", web, address_or_off(), "Where the page and /metrics are served; likewise.");
  section.add("credentials", credentials, config::path(),
              "A folder made by `camtrig credentials`. With one, both need TLS and a token.");
}

}  // namespace camtrig::control
