#include "processing/jobs/confinement.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;

/// Empty if that cannot be told: a link leads nowhere, or a folder is closed.
fs::path without_links(const fs::path& path) {
  std::error_code error;
  // Twice, since the first only strikes out a `..` after a missing folder, which may bare a link.
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) real = fs::weakly_canonical(real, error);
  if (error) return {};
  for (fs::path part = real; part.has_relative_path(); part = part.parent_path())
    if (fs::is_symlink(part, error)) return {};
  return real;
}

std::vector<fs::path> without_links(std::vector<fs::path> paths) {
  for (fs::path& path : paths) path = without_links(path);
  return paths;
}

/// Also if they are the same.
bool contains(const fs::path& folder, const fs::path& path) {
  return !folder.empty() && (path / "").native().starts_with((folder / "").native());
}

/// What the daemon keeps beside its recordings has these endings too.
bool is_daemons_kind(const fs::path& file) {
  constexpr std::array endings{".cine", ".json", ".csv", ".part"};
  return std::ranges::count(endings, file.extension().native()) > 0 ||
         file.filename().native().starts_with('.');
}

}  // namespace

bool lies_under(const fs::path& path, const fs::path& folder) {
  return contains(without_links(folder), without_links(path));
}

Confinement::Confinement(const Setup& setup)
    : recordings_(without_links(setup.recording_dirs)),
      roots_(without_links(setup.settings.roots)),
      private_{without_links(setup.settings.queue_dir()), without_links(setup.state_dir)},
      plugins_(without_links(setup.settings.plugins)) {
  roots_.insert(roots_.end(), recordings_.begin(), recordings_.end());
  roots_.push_back(without_links(setup.settings.dir));
}

fs::path Confinement::allowed(const fs::path& path) const {
  if (path.empty() || path.native().find('\0') != std::string::npos)
    throw UsageError("a job's path is empty or holds a NUL");
  fs::path real = without_links(recordings_.front() / path);
  const auto holds_it = [&](const fs::path& folder) { return contains(folder, real); };
  // One message for all, so that it tells nothing of what lies outside.
  if (std::ranges::none_of(roots_, holds_it))
    throw UsageError(
        "{:.500} does not lead to where jobs may read and write ({}): move it there, or add its "
        "folder to jobs.roots in the server's settings file",
        path.native(), fmt::join(std::vector<std::string>(roots_.begin(), roots_.end()), ", "));
  if (std::ranges::any_of(private_, holds_it))
    throw UsageError("{:.500} is among the daemon's own files: choose another folder",
                     path.native());
  return real;
}

fs::path Confinement::readable(const fs::path& path) const {
  fs::path real = allowed(path);
  // Readers open a file's namesakes too, such as the pixels beside a header, or a sidecar.
  std::error_code absent;
  const bool is_folder = is_directory(real, absent);
  for (const auto& entry : fs::directory_iterator(is_folder ? real : real.parent_path(), absent))
    if (entry.is_symlink() && (is_folder || entry.path().stem() == real.stem()))
      allowed(entry.path());
  return real;
}

fs::path Confinement::writable(const fs::path& path) const {
  fs::path real = allowed(path);
  // Namesakes need no look, which is slow among many recordings: a stage names all that it writes.
  if (std::error_code absent; is_directory(real, absent)) readable(real);
  const auto inside = [&](const fs::path& folder) { return contains(real, folder); };
  if (std::ranges::any_of(private_, inside) || std::ranges::any_of(recordings_, inside))
    throw UsageError("{} holds the daemon's own files: name something new inside it",
                     real.native());
  for (const fs::path& folder : plugins_)
    if (inside(folder) || contains(folder, real))
      throw UsageError("a job may not write among the plug-ins in {}", folder.native());
  const auto is_parent = [&](const fs::path& folder) { return folder / real.filename() == real; };
  if (fs::exists(real) && is_daemons_kind(real) && std::ranges::any_of(recordings_, is_parent))
    throw UsageError("{} exists, and a job never replaces a recording or the daemon's other files",
                     real.native());
  return real;
}

void Confinement::admit(const Job& job) const {
  for (const std::string& path : job.reads) readable(path);
  for (const std::string& path : job.writes) writable(path);
}

}  // namespace camtrig::jobs
