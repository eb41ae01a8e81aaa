#include "processing/host/staging.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <set>

namespace camtrig::stage {
namespace {

namespace fs = std::filesystem;

bool is_there(const Path& path) { return exists(symlink_status(path)); }

bool same_file(const Path& a, const Path& b) {
  std::error_code one_is_absent;
  return equivalent(a, b, one_is_absent);
}

std::vector<Path> entries_of(const Path& folder) {
  std::vector<Path> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  return entries;
}

/// What the files of a numbered series share: "frame_000.png" for "frame_012.png".
std::string series_of(const Path& file) {
  std::string series = file.filename();
  std::ranges::replace_if(series, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
  return series;
}

// Each file of a folder of results bears a mark, which holds only until it is renamed or changed.
constexpr auto mark_name = "user.camtrig";

std::string mark_for(const Path& file) {
  return fmt::format("{} {} {}", file.filename().native(), file_size(file),
                     last_write_time(file).time_since_epoch().count());
}

/// A disk that keeps no marks leaves the file to pass for the user's.
void mark(const Path& file) {
  const std::string text = mark_for(file);
  lsetxattr(file.c_str(), mark_name, text.data(), text.size(), 0);
}

bool is_marked(const Path& file) {
  std::array<char, 512> text{};
  return lgetxattr(file.c_str(), mark_name, text.data(), text.size() - 1) > 0 &&
         text.data() == mark_for(file);
}

void sync_one(const Path& path) { File(path, O_RDONLY).sync(); }

/// Waiting for each of many files takes far longer than waiting once for their whole disk.
void sync_all_in(const Path& folder) {
  const std::vector<Path> paths(fs::recursive_directory_iterator(folder), {});
  if (paths.size() <= 32)
    std::ranges::for_each(paths, sync_one);
  else if (syncfs(File(folder, O_RDONLY).descriptor()) != 0)
    throw Error("cannot write the result to the disk: {}", errno_text());
}

void create_folders(const Path& path) {
  std::error_code failure;
  create_directories(path, failure);
  if (failure) throw Error("cannot create {}: {}", path.native(), failure.message());
}

}  // namespace

struct Staging::Steps {
  std::vector<Path> removals;
  std::vector<Path> strays;  ///< Named like the result's files, but not known to be a run's.
  std::vector<std::pair<Path, Path>> moves;
};

Staging::Staging(const std::vector<Path>& outputs, std::vector<Path> inputs, bool force)
    : main_(without_slash(outputs.at(0))), inputs_(std::move(inputs)), force_(force) {
  // A folder that exists may be all that the user can write to, or a disk of its own.
  root_ = (is_directory(main_) ? main_ : main_.parent_path()) /
          fmt::format(".{}.partial", main_.filename().native().substr(0, 200));
  const auto is_root = [&](const Path& entry) { return entry == root_; };
  for (const Path& output : outputs)
    if (!is_directory(output) || !std::ranges::all_of(entries_of(output), is_root))
      expect_replaceable(without_slash(output));

  if (is_symlink(root_)) throw Error("{} is in the way: remove it", root_.native());
  create_folders(root_.parent_path());
  create_folders(root_);
  lock_.emplace(root_ / "lock", O_RDWR | O_CREAT | O_NOFOLLOW);
  if (flock(lock_->descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error("another run is writing {}", main_.native());
  for (const Path& folder : {drafts(), scratch()}) {
    remove_all(folder);
    create_folders(folder);
  }
}

Staging::~Staging() {
  std::error_code left_for_the_next_run;
  for (const Path& folder : {drafts(), scratch()}) remove_all(folder, left_for_the_next_run);
  // NFS cannot remove a folder with an open file in it.
  lock_.reset();
  for (const Path& path : {root_ / "lock", root_}) remove(path, left_for_the_next_run);
}

Path Staging::draft_of(const Path& output) const {
  const Path draft = drafts() / without_slash(output).filename();
  return output.has_filename() ? draft : draft / "";
}

std::string Staging::as_published(std::string text) const {
  boost::replace_all(text, (drafts() / "").native(), (main_.parent_path() / "").native());
  return text;
}

void Staging::expect_replaceable(const Path& path) const {
  if (!is_there(path)) return;
  for (const Path& input : inputs_)
    if (same_file(path, input) || (!is_directory(path) && same_file(path.parent_path(), input)))
      throw UsageError("{} is an input of this run, which is never replaced: choose another --out",
                       path.native());
  if (is_other(path)) throw UsageError("{} is neither a file nor a folder", path.native());
  if (path.extension() == ".cine" && is_there(Path(path).replace_extension(".json")))
    throw Error("{} is a recording with a sidecar, which is never replaced: choose another --out",
                path.native());
  if (!force_) throw Error("{} exists: choose another --out, or add --force", path.native());
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the stage's folders
void Staging::plan(const Path& draft, const Path& target, Steps& steps) const {
  if (exists(target) && is_directory(target) != is_directory(draft))
    throw Error("{} is a {}, and the result is not: choose another --out", target.native(),
                is_directory(target) ? "folder" : "file");
  if (!is_directory(target)) {
    expect_replaceable(target);
    steps.moves.emplace_back(draft, target);
    return;
  }
  std::set<std::string> series;
  for (const Path& entry : entries_of(draft)) {
    plan(entry, target / entry.filename(), steps);
    series.insert(series_of(entry));
  }
  // The last frames of a longer, earlier result would pass for part of this one.
  for (const Path& old : entries_of(target)) {
    if (!series.contains(series_of(old)) || is_there(draft / old.filename()) || is_directory(old))
      continue;
    expect_replaceable(old);
    (is_marked(old) ? steps.removals : steps.strays).push_back(old);
  }
}

std::vector<Path> Staging::publish() const {
  if (!is_there(draft_of(main_))) throw Error("the stage did not write {}", main_.native());
  std::vector<Path> targets{main_};
  for (const Path& draft : entries_of(drafts()))
    if (draft != draft_of(main_)) targets.push_back(main_.parent_path() / draft.filename());
  for (const Path& file : fs::recursive_directory_iterator(drafts()))
    if (file.parent_path() != drafts() && is_regular_file(file)) mark(file);
  sync_all_in(drafts());

  Steps steps;
  for (const Path& target : targets) plan(draft_of(target), target, steps);
  std::ranges::reverse(steps.moves);
  std::set<Path> folders;
  for (const Path& old : steps.removals) remove(old);
  if (!steps.removals.empty())
    spdlog::info("removed what was left of the earlier result: {} and {} more",
                 steps.removals[0].native(), steps.removals.size() - 1);
  if (!steps.strays.empty())
    spdlog::warn(
        "{} and {} more are named like the result's files but are no part of it, and are left as "
        "they are",
        steps.strays[0].native(), steps.strays.size() - 1);
  for (const auto& [draft, target] : steps.moves) {
    rename(draft, target);
    folders.insert(target.parent_path());
  }
  for (const Path& folder : folders) sync_one(folder);
  return targets;
}

}  // namespace camtrig::stage
