#include <nlohmann/json.hpp>

#include "daemon/cli/output.hpp"
#include "daemon/client/client.hpp"
#include "daemon/client/commands.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/messages.hpp"

namespace camtrig::cli {
namespace {

void apply(const Arguments& arguments, const v1::Request& request, const char* what) {
  const v1::Applied applied = Client(arguments).ask(request).applied();
  if (arguments.json) return print_json(control::message_json(applied));
  for (const v1::Applied::Camera& camera : applied.cameras())
    fmt::print("{}: {} from frame {}{}\n", camera.name(), what, camera.from_frame(),
               camera.has_gap_seconds()
                   ? fmt::format(", after a restart that took no frames for {:.3f} s",
                                 camera.gap_seconds())
                   : "");
}

void copy(const std::vector<std::string>& words,
          google::protobuf::RepeatedPtrField<std::string>* to) {
  for (const std::string& word : words) {
    if (control::valid_utf8(word) != word)
      throw UsageError("{:?} is not UTF-8, which settings are", word);
    to->Add(std::string(word));
  }
}

/// One key gives its value, and a table an object by what follows the table's name.
Json values_json(const v1::SettingList& list, bool with_origins) {
  // Indexing would search all earlier keys.
  Json::object_t values;
  values.reserve(list.settings_size());
  for (const v1::Setting& setting : list.settings()) {
    Json value = Json::parse(setting.value());
    if (with_origins) value = {{"value", value}, {"origin", setting.origin()}};
    if (setting.key() == list.key()) return value;
    values.emplace_back(setting.key().substr(list.key().empty() ? 0 : list.key().size() + 1),
                        value);
  }
  return values;
}

}  // namespace

void get(const Arguments& arguments) {
  v1::Request request;
  request.mutable_get()->set_key(control::valid_utf8(arguments.input));
  const v1::SettingList list = Client(arguments).ask(request).settings();
  if (arguments.json) return print_json(values_json(list, arguments.origins));
  for (const v1::Setting& setting : list.settings()) {
    const std::string line = setting.value() == "null"
                                 ? fmt::format("# {} is not set", setting.key())
                                 : fmt::format("{} = {}", setting.key(), setting.value());
    fmt::print("{:59} # {}\n", line, setting.origin());
  }
}

void set(const Arguments& arguments) {
  if (arguments.words.empty() && arguments.removals.empty())
    throw UsageError("there is nothing to set: write KEY=VALUE, such as pre=0.5s");
  v1::Request request;
  copy(arguments.words, request.mutable_set()->mutable_assign());
  copy(arguments.removals, request.mutable_set()->mutable_remove());
  request.mutable_set()->set_base(control::valid_utf8(std::filesystem::current_path()));
  apply(arguments, request, "new settings");
}

void unset(const Arguments& arguments) {
  v1::Request request;
  copy(arguments.words, request.mutable_set()->mutable_unset());
  apply(arguments, request, "new settings");
}

void arm(const Arguments& arguments) {
  v1::Request request;
  request.mutable_arm();
  apply(arguments, request, "armed");
}

void disarm(const Arguments& arguments) {
  v1::Request request;
  request.mutable_disarm();
  apply(arguments, request, "disarmed");
}

void relearn(const Arguments& arguments) {
  v1::Request request;
  request.mutable_relearn();
  apply(arguments, request, "learning new backgrounds");
}

}  // namespace camtrig::cli
