#include "daemon/settings/tuner.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "daemon/settings/change_file.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;

std::string describe(const SettingsBook::Edit& edit) {
  std::string text;
  for (const auto& [verb, items] :
       {std::pair{"unset", &edit.unset}, {"removed", &edit.remove}, {"set", &edit.assign}})
    if (!items->empty()) text += fmt::format(" {} {}", verb, *items);
  return text;
}

void log_applied(const std::vector<Applied>& applied, const std::string& what) {
  for (const auto& [camera, frame, gap] : applied)
    spdlog::info("{}: from frame {}{}, new settings: {:.1000}", camera, frame,
                 gap ? fmt::format(", after a gap of {:.3f} s", *gap) : "", what);
}

}  // namespace

SettingsBook with_saved_changes(SettingsBook book, Refusals& refused) {
  const std::filesystem::path dir = book.settings().state_dir();
  for (const std::string& camera : book.settings().camera_names()) {
    if (refused.contains(camera)) continue;
    try {
      const std::vector<SettingChange> saved = read_changes(dir, camera);
      if (saved.empty()) continue;
      const std::size_t if_none_lapses = book.changes().size() + saved.size();
      book = book.with(saved);
      if (book.changes().size() < if_none_lapses) write_changes(dir, camera, book.changes());
    } catch (const UsageError& error) {
      refused[camera] = error.what();
    }
  }
  return book;
}

Tuner::Tuner(SettingsBook book, Rig& rig, bool saves)
    : book_(std::move(book)), rig_(rig), saves_(saves) {}

Tuner::~Tuner() { save(); }

std::vector<Applied> Tuner::edit(const SettingsBook::Edit& edit, const Idle& idle) {
  std::set<std::string> touched;
  SettingsBook next = book_.edited(edit, touched);
  if (touched.empty()) throw UsageError("there is nothing to change: give KEY=VALUE");
  std::vector<Applied> applied = rig_.change(next.settings(), touched, idle);
  book_ = std::move(next);
  unsaved_.merge(touched);
  log_applied(applied, edit.who + describe(edit));
  return applied;
}

void Tuner::reload(const SettingsBook& fresh, const Idle& idle) {
  book_.settings().check_reload(fresh.settings());
  SettingsBook next = fresh.with(book_.changes());
  const std::vector<std::string> names = next.settings().camera_names();
  const std::set<std::string> cameras(names.begin(), names.end());
  log_applied(rig_.change(next.settings(), cameras, idle), "the file was read again");
  if (next.changes().size() != book_.changes().size()) unsaved_ = cameras;
  book_ = std::move(next);
}

void Tuner::tend() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_save_ || disk_.waiting() > 0) return;
  if (!fault().empty())
    for (const CameraSettings& camera : book_.settings().cameras) unsaved_.insert(camera.name);
  if (unsaved_.empty()) return;
  next_save_ = now + 250ms;
  save();
}

void Tuner::save() {
  const std::set<std::string> cameras = std::exchange(unsaved_, {});
  if (!saves_ || cameras.empty()) return;
  disk_.post([this, cameras, dir = book_.settings().state_dir(), changes = book_.changes()] {
    std::string fault;
    try {
      for (const std::string& camera : cameras) write_changes(dir, camera, changes);
    } catch (const std::exception& error) {
      fault = fmt::format("changed settings would not survive a restart: {}", error.what());
    }
    const std::lock_guard lock(mutex_);
    fault_ = fault;
  });
}

std::string Tuner::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

}  // namespace camtrig
