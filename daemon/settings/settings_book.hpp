#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/settings/settings.hpp"

namespace camtrig {

/// A setting that only the server's file may give, or a path outside its directories.
class Forbidden : public UsageError {
 public:
  using UsageError::UsageError;
};

/// What an operator has changed over the socket.
struct SettingChange {
  std::string key;
  /// As TOML. Without one, what the file and --set give at or under the key is taken away.
  std::optional<std::string> value;
  std::string replaced;  ///< What they gave there at the time. Once they give else, it lapses.
  std::string who;
  std::string time;
};

/// The settings from all three layers: the file, --set, and changes over the socket. It is a value:
/// an edit makes another. Each member that makes one throws UsageError if it cannot work.
class SettingsBook {
 public:
  explicit SettingsBook(const SettingsInput& input);

  /// With these changes after its own, less those that have lapsed. Those are logged.
  SettingsBook with(const std::vector<SettingChange>& changes) const;

  struct Edit {
    std::vector<std::string> unset, remove, assign;  ///< In this order; see control.proto.
    std::filesystem::path base;
    std::string camera;  ///< Whom short keys mean; may be empty.
    std::string who;
  };
  /// Adds the cameras that it concerns to `touched`.
  SettingsBook edited(const Edit& edit, std::set<std::string>& touched) const;

  const Settings& settings() const { return settings_; }
  const std::vector<SettingChange>& changes() const { return changes_; }

  std::string full_key(const std::string& key, const std::string& camera) const;

  struct Line {
    config::Field field;  ///< Its key, and what it accepts and means.
    config::Value value;
    std::string origin;
    bool is_changed = false;
  };
  /// The settings at or under a full key, or all if it is empty.
  std::vector<Line> lines(const std::string& key) const;

 private:
  std::string given_at(const std::string& key) const;
  void put(SettingChange change);
  /// Those of a camera, or of all and the daemon if the name is empty.
  config::Entries entries(const std::string& camera) const;
  /// Works a camera out anew, and keeps what was `typed` for it as changes.
  void resolve(const std::string& camera, const config::Entries& typed, const std::string& who,
               const std::string& time);
  void require_open_paths(const config::Schema& schema) const;

  std::shared_ptr<const GivenSettings> given_;
  std::vector<SettingChange> changes_;
  Settings settings_;
};

/// Whether the socket may change a full key.
bool is_changeable(std::string_view key);

/// The camera that a changeable key belongs to.
std::string camera_of(std::string_view key);

}  // namespace camtrig
