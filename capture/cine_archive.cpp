#include "capture/cine_archive.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>

#include "capture/sidecar.hpp"
#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;

/// Such as "main_20270102T080656.123Z_f58", which sorts by time.
std::string name_for(const Event& event) {
  std::string time =
      utc_text(event.trigger.time).substr(0, std::size("2027-01-02T08:06:56.123") - 1);
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  return fmt::format("{}_{}Z_f{}", event.policy->camera, time, event.trigger.number);
}

/// False if `to` is taken.
bool rename_if_free(const fs::path& from, const fs::path& to) {
  int status = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
  // Network file systems lack that flag, but a new link never replaces either.
  if (status != 0 && errno == EINVAL) {
    status = link(from.c_str(), to.c_str());
    if (status == 0) unlink(from.c_str());
  }
  if (status != 0 && errno != EEXIST)
    throw Error("cannot rename {}: {}", from.native(), errno_text());
  return status == 0;
}

struct Shelf {
  fs::path dir;
  FrameLayout layout;
  double fps;
  WriteBuffers buffers;
};

class CineDraft final : public Archive::Draft {
 public:
  CineDraft(Shelf& shelf, const Event& event)
      : shelf_(shelf),
        name_(name_for(event)),
        // The random part keeps two programs that share a directory apart.
        part_(shelf.dir / fmt::format("{}.{:08x}", name_, std::random_device{}())),
        writer_(part(".cine"), shelf.layout, shelf.fps, event.trigger,
                event.policy->extend || event.happening ? event.policy->max_length
                                                        : event.frames.count()) {}

  void append(std::span<const FrameView> frames) override {
    writer_.append(frames, shelf_.buffers);
  }

  void finish(Event& event) override {
    Event saved = event;
    saved.checksum = writer_.finish();
    for (int copy = 1; saved.path.empty(); ++copy) {
      saved.path =
          shelf_.dir / (copy == 1 ? name_ + ".cine" : fmt::format("{}-{}.cine", name_, copy));
      if (!publish(saved)) saved.path.clear();
    }
    File(shelf_.dir, O_RDONLY | O_DIRECTORY).sync();
    event = std::move(saved);
  }

 private:
  fs::path part(const char* extension) const { return part_.native() + extension + ".part"; }

  /// The sidecar goes first, so a recording under its final name always has one.
  bool publish(const Event& event) const {
    const fs::path sidecar = sidecar_path(event.path);
    if (fs::exists(event.path) || fs::exists(sidecar)) return false;
    const std::string text = sidecar_text(event, shelf_.layout, shelf_.fps);
    const File file(part(".json"), O_WRONLY | O_CREAT | O_TRUNC);
    file.write_at(0, std::as_bytes(std::span(text)));
    file.sync();
    if (!rename_if_free(file.path(), sidecar)) return false;
    if (rename_if_free(part(".cine"), event.path)) return true;
    fs::remove(sidecar);
    return false;
  }

  Shelf& shelf_;
  std::string name_;
  fs::path part_;
  CineWriter writer_;
};

class CineArchive final : public Archive {
 public:
  CineArchive(const fs::path& dir, const FrameLayout& layout, double fps)
      : shelf_{dir, layout, fps, {}} {
    prepare_recording_dir(shelf_.dir);
  }

  std::unique_ptr<Draft> begin(const Event& event) override {
    // It may have been tidied away while the camera waited.
    prepare_recording_dir(shelf_.dir);
    return std::make_unique<CineDraft>(shelf_, event);
  }

 private:
  Shelf shelf_;
};

}  // namespace

void prepare_recording_dir(const fs::path& dir) {
  std::error_code error;
  fs::create_directories(dir, error);
  if (!error && access(dir.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw Error("cannot save recordings in {}: {}; name a directory that can be written to",
                dir.native(), error.message());
}

std::unique_ptr<Archive> open_cine_archive(const fs::path& dir, const FrameLayout& layout,
                                           double fps) {
  return std::make_unique<CineArchive>(dir, layout, fps);
}

}  // namespace camtrig
