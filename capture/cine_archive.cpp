#include "capture/cine_archive.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "capture/recording_part.hpp"
#include "capture/sidecar.hpp"
#include "core/error.hpp"
#include "formats/cine_check.hpp"

namespace camtrig {
namespace {

/// What one camera's drafts share.
struct Desk {
  std::shared_ptr<Shelves> shelves;
  FrameLayout layout;
  double fps;
  WriteBuffers buffers;

  std::int64_t bytes_of(std::int64_t frames) const {
    const std::size_t pixels = make_layout(layout.width, layout.height, layout.bits).bytes();
    return static_cast<std::int64_t>(cine::Tables::end(frames) +
                                     frames * (sizeof(cine::Annotation) + pixels));
  }
};

/// Runs `action`, and has the shelf show its failure.
template <class Action>
void on(Shelf& shelf, Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    shelf.note_fault(error.what());
    throw;
  }
}

/// Throws Error unless there is also room for a sidecar.
void reserve(const File& file, std::uint64_t begin, std::uint64_t end) {
  constexpr off_t for_the_sidecar = 64 << 10;
  errno = posix_fallocate(file.descriptor(), static_cast<off_t>(begin),
                          static_cast<off_t>(end - begin) + for_the_sidecar);
  if (errno != 0) throw Error("cannot write {}: {}", file.path().native(), errno_text());
  file.resize(end);
}

/// What cannot be read is left out, and the frames' checksums will show it.
void copy_what_is_left(const File& from, const File& to, std::uint64_t begin, std::uint64_t end) {
  std::vector<std::byte> buffer(std::size_t{1} << 20);
  for (std::uint64_t at = begin; at < end; at += buffer.size()) {
    auto bytes = std::span(buffer).first(std::min<std::uint64_t>(buffer.size(), end - at));
    try {
      // A disk that was mounted again has the file, but not under the old descriptor.
      std::error_code absent;
      bytes = bytes.first(std::filesystem::exists(from.path(), absent)
                              ? File(from.path(), O_RDONLY).read_at(at, bytes)
                              : from.read_at(at, bytes));
    } catch (const Error&) {
      continue;
    }
    to.write_at(at, bytes);
  }
}

/// A frame has the same offset in every file that the recording is tried in. So after a move the
/// frames that are arriving are written at once, and those that left the ring are copied last.
class CineDraft final : public Archive::Draft {
 public:
  CineDraft(Desk& desk, Event event) : desk_(desk), opening_(std::move(event)) { find_a_shelf(); }

  void append(std::span<const FrameView> frames) override {
    reach_ = std::max(reach_, writer_->offset_of(appended_ += std::ssize(frames)));
    on(*files_.back().shelf, [&] { writer_->append(frames, desk_.buffers); });
  }

  void flush() override {
    const Attempt& current = files_.back();
    on(*current.shelf, [&] {
      writer_->flush();
      if (!current.part.is_in_place())
        throw Error("{} has vanished", current.part.frames().path().native());
    });
  }

  void finish(Event& event) override {
    Event saved = event;
    on(*files_.back().shelf, [&] {
      if (kept_ == 0) {
        saved.checksum = writer_->finish(event.frames);
      } else {
        gather(saved);
      }
      saved.path = files_.back().part.publish(sidecar_json(saved, desk_.layout, desk_.fps));
    });
    files_.back().shelf->note_saved(saved.path);
    // One that could not be read may yet yield its frames to a recovery.
    if (saved.missing == event.missing)
      for (const Attempt& earlier : files_) earlier.part.remove();
    event = std::move(saved);
  }

  void resume(std::int64_t kept) override {
    appended_ = files_.back().end = kept_ = kept;
    find_a_shelf();
  }

 private:
  /// A file, and the places in it of the frames that memory no longer has.
  struct Attempt {
    Shelf* shelf;
    RecordingPart part;
    std::int64_t begin;
    std::int64_t end;
  };

  void find_a_shelf() {
    const auto needed = static_cast<std::uint64_t>(desk_.bytes_of(opening_.frames.count()));
    const auto& shelves = desk_.shelves->all;
    // Whether it is failing, whether it is short of room, and its place in the list.
    std::set<std::tuple<bool, bool, std::size_t>> ranked;
    for (std::size_t i = 0; i < shelves.size(); ++i)
      ranked.emplace(!shelves[i]->fault().empty(), shelves[i]->free_bytes() < needed, i);
    for (const auto& choice : ranked) {
      Shelf& shelf = *shelves[std::get<std::size_t>(choice)];
      try {
        return on(shelf, [&] { go_on_in(shelf); });
      } catch (const std::exception&) {
        if (choice == *ranked.rbegin()) throw;
      }
    }
  }

  void go_on_in(Shelf& shelf) {
    shelf.prepare();
    if (!files_.empty() && files_.back().shelf == &shelf && files_.back().part.is_in_place())
      return start_writer(files_.back().part);
    RecordingPart part(shelf.dir(), opening_);
    try {
      start_writer(part);
    } catch (const std::exception&) {
      part.remove();
      throw;
    }
    if (!files_.empty() && files_.back().begin == files_.back().end) {
      files_.back().part.remove();
      files_.pop_back();
    }
    files_.push_back({&shelf, std::move(part), kept_, kept_});
  }

  void start_writer(const RecordingPart& part) {
    // A disk that is still full says so now, and is spared the writing of every frame again.
    if (reach_ > 0) reserve(part.frames(), writer_->offset_of(0), reach_);
    const EventPolicy& policy = *opening_.policy;
    const bool may_grow = policy.extend || opening_.happening;
    writer_ = std::make_unique<CineWriter>(
        File(part.frames().path(), O_RDWR), desk_.layout, desk_.fps, opening_.trigger,
        opening_.frames, may_grow ? policy.max_length : opening_.frames.count(), kept_);
    part.write_opening(sidecar_json(opening_, desk_.layout, desk_.fps));
  }

  /// Frames that only a failing disk had are not taken on trust: any that it lost are listed.
  void gather(Event& event) {
    writer_->flush();
    const File& file = files_.back().part.frames();
    for (const Attempt& earlier : std::span(files_).first(files_.size() - 1))
      copy_what_is_left(earlier.part.frames(), file, writer_->offset_of(earlier.begin),
                        writer_->offset_of(earlier.end));
    file.sync();
    const CineCheck found = mend_cine(file, event.trigger.number, event.frames);
    if (found.stored.empty()) throw NothingToSave("the disk failed, and lost every frame of it");
    event.checksum = found.checksum;
    event.missing = gaps_in(event.frames, found.stored);
  }

  Desk& desk_;
  const Event opening_;
  std::vector<Attempt> files_;  ///< The one being written is the last.
  std::unique_ptr<CineWriter> writer_;
  std::int64_t kept_ = 0;
  std::int64_t appended_ = 0;
  std::uint64_t reach_ = 0;  ///< The end of the furthest frame that was ever appended.
};

class CineArchive final : public Archive {
 public:
  CineArchive(std::shared_ptr<Shelves> shelves, const FrameLayout& layout, double fps)
      : desk_{std::move(shelves), layout, fps, {}} {}
  ~CineArchive() override { desk_.shelves->event_bytes -= event_bytes_; }

  std::unique_ptr<Draft> begin(const Event& event) override {
    return std::make_unique<CineDraft>(desk_, event);
  }

  bool retries() const override { return desk_.shelves->retries; }

  void expect(std::int64_t frames) override {
    const std::int64_t bytes = desk_.bytes_of(frames);
    desk_.shelves->event_bytes += bytes - event_bytes_.exchange(bytes);
  }

 private:
  Desk desk_;
  std::atomic<std::int64_t> event_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Archive> open_cine_archive(std::shared_ptr<Shelves> shelves,
                                           const FrameLayout& layout, double fps) {
  return std::make_unique<CineArchive>(std::move(shelves), layout, fps);
}

std::unique_ptr<Archive> open_cine_archive(const std::filesystem::path& dir,
                                           const FrameLayout& layout, double fps) {
  auto shelves = std::make_shared<Shelves>();
  shelves->all.push_back(std::make_unique<Shelf>(dir));
  return open_cine_archive(std::move(shelves), layout, fps);
}

}  // namespace camtrig
