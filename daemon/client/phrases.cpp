#include "daemon/client/phrases.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "daemon/control/messages.hpp"

namespace camtrig::cli {
namespace {

/// To the millisecond.
std::string brief(const std::string& time) { return fmt::format("{:.23}Z", time); }

}  // namespace

std::string describe(const v1::Event& event) {
  std::int64_t missing = 0;
  for (const v1::FrameRange& range : event.missing()) missing += range.last() - range.first() + 1;
  std::string text =
      fmt::format("{}  {}: {} at frame {}, frames {} to {}", brief(event.time()), event.camera(),
                  event.rule(), event.frame(), event.first(), event.last());
  if (missing > 0) text += fmt::format(", {} MISSING", missing);
  if (event.has_unsaved()) return fmt::format("{}, NOT SAVED: {}", text, event.unsaved());
  if (!event.complete() && missing == 0)
    text += fmt::format(", cut short ({})", event.end_reason());
  return fmt::format("{}  {}", text, event.name());
}

std::string describe(const v1::JournalEntry& entry) {
  if (entry.has_event()) return describe(entry.event());
  return fmt::format("{}{}  {}{}{} {} ({})", brief(entry.time()),
                     entry.has_until() ? fmt::format(" to {}", brief(entry.until())) : " onwards",
                     entry.camera(), entry.camera().empty() ? "" : ": ",
                     entry.kind() == v1::JournalEntry::ALARM ? "ALARM" : "blind:", entry.name(),
                     entry.reason());
}

Json event_json(const v1::Event& event) {
  Json json = control::message_json(event);
  if (event.path().empty()) json["path"] = json["name"] = nullptr;
  for (Json& cause : json["why"])
    if (cause["where"].empty()) cause["where"] = nullptr;
  return json;
}

}  // namespace camtrig::cli
