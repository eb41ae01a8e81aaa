#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>

#include "daemon/rig/rig.hpp"
#include "daemon/settings/settings_book.hpp"

namespace camtrig {

/// Keeps the book of settings, the running cameras and the files of changes in step. Main thread.
class Tuner {
 public:
  /// Unless it `saves`, changes end with the daemon.
  Tuner(SettingsBook book, Rig& rig, bool saves);
  /// Saves what is not yet saved.
  ~Tuner();

  /// Each changes everything or, with an Error, nothing. Neither may be called from `idle`.
  std::vector<Applied> edit(const SettingsBook::Edit& edit, const Idle& idle);
  /// Takes the file and --set from `fresh`, and keeps the changes that have not lapsed.
  void reload(const SettingsBook& fresh, const Idle& idle);

  /// Call it often.
  void tend();
  /// Why changes cannot be saved now; empty if they can.
  std::string fault() const;
  const SettingsBook& book() const { return book_; }

 private:
  void save();

  SettingsBook book_;
  Rig& rig_;
  bool saves_;
  std::set<std::string> unsaved_;  ///< Cameras.
  std::chrono::steady_clock::time_point next_save_;
  mutable std::mutex mutex_;
  std::string fault_;
  Worker disk_;
};

/// Why each of some cameras' saved changes cannot be used.
using Refusals = std::map<std::string, std::string>;

/// The book with the changes that an earlier run has saved, but for those of cameras that are
/// `refused`, or that it adds there. Those that have lapsed leave their files.
SettingsBook with_saved_changes(SettingsBook book, Refusals& refused);

}  // namespace camtrig
