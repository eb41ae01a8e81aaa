#include "daemon/settings/settings_book.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "capture/sidecar.hpp"
#include "processing/jobs/confinement.hpp"

namespace camtrig {
namespace {

constexpr std::size_t most_changes = 2000;
constexpr const char* socket_origin = "set";

std::vector<std::string> words_of(std::string_view key) {
  std::vector<std::string> words;
  boost::split(words, key, [](char letter) { return letter == '.'; });
  return words;
}

/// The file that a setting has the daemon read, if any.
std::optional<std::string> file_named_by(const config::Field& field) {
  const config::Value value = field.value();
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return std::nullopt;
  if (field.accepts == config::path().accepts) return *text;
  return SourceSettings{.source = *text}.file();
}

void require_changeable(const std::string& key, const std::vector<std::string>& cameras) {
  if (!is_changeable(key))
    throw Forbidden("{:.200} can be set only in the server's file, or with its --set", key);
  if (std::ranges::count(cameras, camera_of(key)) == 0)
    throw UsageError("{:.200}: there is no such camera, and only the server's file can add one",
                     key);
}

}  // namespace

bool is_changeable(std::string_view key) {
  const std::vector<std::string> words = words_of(key);
  return words.size() > 2 && words[0] == "camera" && words[2] != "output" && words[2] != "input" &&
         words[2] != "group";
}

std::string camera_of(std::string_view key) { return words_of(key).at(1); }

SettingsBook::SettingsBook(const SettingsInput& input)
    : given_(std::make_shared<GivenSettings>(gather_settings(input))),
      settings_(resolve_settings(given_->entries, given_->cameras)) {}

SettingsBook SettingsBook::with(const std::vector<SettingChange>& changes) const {
  SettingsBook book = *this;
  std::set<std::string> touched;
  // What was set in the place of a removed key, as `below` for `above`, cannot stand beside it.
  std::set<std::string> undone_edits;
  for (const SettingChange& change : changes)
    if (!change.value && change.replaced != given_at(change.key)) undone_edits.insert(change.time);
  for (const SettingChange& change : changes) {
    require_changeable(change.key, given_->cameras);
    if (change.replaced == given_at(change.key) && !undone_edits.contains(change.time)) {
      book.changes_.push_back(change);
      touched.insert(camera_of(change.key));
    } else {
      spdlog::warn("the change of {:?} has lapsed, since what it replaced is no longer given",
                   change.key);
    }
  }
  for (const std::string& camera : touched) book.resolve(camera, {}, "", "");
  return book;
}

SettingsBook SettingsBook::edited(const Edit& edit, std::set<std::string>& touched) const {
  SettingsBook book = *this;
  const std::string now = utc_text(std::chrono::system_clock::now());
  const auto admit = [&](const std::string& typed) {
    std::string key = full_key(typed, edit.camera);
    require_changeable(key, given_->cameras);
    touched.insert(camera_of(key));
    return key;
  };
  const auto forget = [&](const std::string& key) {
    const auto is_under = [&](const SettingChange& change) { return is_within(change.key, key); };
    // Nothing to undo is no fault, but a mistyped key is.
    if (std::erase_if(book.changes_, is_under) == 0) lines(key);
  };

  for (const std::string& typed : edit.unset) forget(admit(typed));
  for (const std::string& typed : edit.remove) {
    const std::string key = admit(typed);
    forget(key);
    if (std::ranges::any_of(given_->entries,
                            [&](const config::Entry& entry) { return is_within(entry.key, key); }))
      book.changes_.push_back({key, std::nullopt, given_at(key), edit.who, now});
  }

  config::Entries typed;
  for (const std::string& assignment : edit.assign)
    std::ranges::move(config::parse_assignment(assignment), std::back_inserter(typed));
  if (typed.size() + book.changes_.size() > most_changes)
    throw UsageError("over {} changes are too many: put them into the file", most_changes);
  for (config::Entry& entry : typed) {
    entry.key = admit(entry.key);
    entry.origin = socket_origin;
    entry.base = edit.base;
  }
  for (const std::string& camera : touched)
    book.resolve(camera, entries_within(typed, "camera." + camera), edit.who, now);
  return book;
}

/// In the place of an earlier one, so that rules keep their order.
void SettingsBook::put(SettingChange change) {
  const auto earlier = std::ranges::find_if(
      changes_, [&](const SettingChange& own) { return own.key == change.key && own.value; });
  if (earlier == changes_.end()) return changes_.push_back(std::move(change));
  *earlier = std::move(change);
}

/// A rule's keys also depend on its being there, and on its kind.
std::string SettingsBook::given_at(const std::string& key) const {
  const std::vector<std::string> words = words_of(key);
  const std::string rule = words.size() > 4 && words[2] == "rule"
                               ? fmt::format("camera.{}.rule.{}", words[1], words[3])
                               : "";
  std::map<std::string, std::string> values;
  for (const config::Entry& entry : given_->entries) {
    if (!rule.empty() && is_within(entry.key, rule)) values.try_emplace(rule, "{}");
    if (is_within(entry.key, key) || entry.key == rule + ".kind")
      values[entry.key] = config::to_text(entry.value);
  }
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format("{}={};", name, value);
  return text;
}

config::Entries SettingsBook::entries(const std::string& camera) const {
  const std::string table = "camera." + camera;
  config::Entries all = camera.empty() ? given_->entries : entries_within(given_->entries, table);
  for (const SettingChange& change : changes_) {
    if (!camera.empty() && !is_within(change.key, table)) continue;
    if (!change.value) {
      std::erase_if(all,
                    [&](const config::Entry& entry) { return is_within(entry.key, change.key); });
      continue;
    }
    for (config::Entry& entry : config::parse_assignment(change.key + "=" + *change.value)) {
      entry.origin = fmt::format("changed by {} at {}", change.who, change.time);
      all.push_back(std::move(entry));
    }
  }
  return all;
}

void SettingsBook::resolve(const std::string& camera, const config::Entries& typed,
                           const std::string& who, const std::string& time) {
  config::Entries all = entries(camera);
  all.insert(all.end(), typed.begin(), typed.end());
  const config::Schema schema =
      resolve_camera(*std::ranges::find(settings_.cameras, camera, &CameraSettings::name), all);
  // A value is kept as the setting reads it, so that it means the same from any directory.
  for (const config::Entry& entry : typed) {
    const auto field = std::ranges::find(schema, entry.key, &config::Field::key);
    put({entry.key, field == schema.end() ? "{}" : config::to_text(field->value()),
         given_at(entry.key), who, time});
  }
  require_open_paths(schema);
}

void SettingsBook::require_open_paths(const config::Schema& schema) const {
  const std::vector<std::filesystem::path> dirs = settings_.open_dirs();
  for (const SettingChange& change : changes_) {
    if (!change.value || !change.value->starts_with('"')) continue;
    const auto field = std::ranges::find(schema, change.key, &config::Field::key);
    const auto file = field == schema.end() ? std::nullopt : file_named_by(*field);
    if (file &&
        std::ranges::none_of(dirs, [&](const auto& dir) { return jobs::lies_under(*file, dir); }))
      throw Forbidden(
          "{} = {:.200}: over the socket, a path must lie under recording.dir or jobs.roots",
          change.key, *file);
  }
}

std::string SettingsBook::full_key(const std::string& key, const std::string& camera) const {
  return complete_key(key, camera.empty() ? given_->cameras : std::vector{camera}, socket_origin);
}

std::vector<SettingsBook::Line> SettingsBook::lines(const std::string& key) const {
  Settings copy = settings_;
  // Most keys concern one camera, and each other would cost as much again.
  const auto holds_key = [&](const std::string& name) { return is_within(key, "camera." + name); };
  const auto owner = std::ranges::find_if(given_->cameras, holds_key);
  const std::string only = owner == given_->cameras.end() ? "" : *owner;
  if (!only.empty())
    std::erase_if(copy.cameras, [&](const CameraSettings& camera) { return camera.name != only; });
  const config::Schema schema = copy.schema();
  std::map<std::string, std::string> origins;
  for (const config::Entry& entry : entries(only)) origins[entry.key] = entry.origin;
  std::vector<Line> found;
  for (const config::Field& field : schema) {
    if (!key.empty() && !is_within(field.key, key)) continue;
    found.push_back({{field.key, field.accepts, field.help},
                     field.value(),
                     origins.try_emplace(field.key, default_origin).first->second,
                     std::ranges::count(changes_, field.key, &SettingChange::key) > 0});
  }
  // Which says that there is no such key, and names the nearest.
  if (found.empty()) config::assign(schema, {{.key = key, .value = true, .origin = socket_origin}});
  return found;
}

}  // namespace camtrig
