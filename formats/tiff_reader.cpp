#include <array>
#include <map>

#include "formats/clip_errors.hpp"
#include "formats/decode_ahead.hpp"
#include "formats/header_values.hpp"
#include "formats/raw_frames.hpp"
#include "formats/read_ahead.hpp"
#include "formats/readers.hpp"
#include "formats/tiff_file.hpp"
#include "formats/tiff_page.hpp"

namespace camtrig {
namespace {

/// The "key=value" lines that ImageJ puts in the first page's description.
class ImageJNotes {
 public:
  explicit ImageJNotes(const TiffFile& file)
      : text_(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")) {
    if (!text_.starts_with("ImageJ=")) text_.clear();
  }

  std::int64_t images() const { return number<std::uint32_t>("images"); }
  /// Our exports say how many of 16 bits are used.
  int bits() const { return number<int>("bits"); }

  /// `finterval` is how the frames were taken; `fps` may be just how they are played.
  std::optional<double> fps() const {
    static const std::map<std::string_view, double> units_a_second{
        {"", 1},       {"s", 1},          {"sec", 1},        {"seconds", 1}, {"ms", 1e3},
        {"msec", 1e3}, {"us", 1e6},       {"usec", 1e6},     {"µs", 1e6},    {"\\u00B5s", 1e6},
        {"ns", 1e9},   {"min", 1.0 / 60}, {"hr", 1.0 / 3600}};
    const auto unit = units_a_second.find(value("tunit"));
    const auto interval = number<double>("finterval");
    return valid_rate(interval > 0 && unit != units_a_second.end() ? unit->second / interval
                                                                   : number<double>("fps"));
  }

 private:
  std::string_view value(std::string_view key) const {
    const std::size_t at = text_.find(fmt::format("\n{}=", key));
    if (at == std::string::npos) return {};
    const auto rest = std::string_view(text_).substr(at + key.size() + 2);
    return rest.substr(0, rest.find('\n'));
  }

  template <class T>
  T number(std::string_view key) const {
    return number_in<T>(value(key));
  }

  std::string text_;
};

bool is_frame(const TiffFile& file) {
  return (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
         0;
}

bool to_next_frame(TiffFile& file) {
  while (file.next_directory())
    if (is_frame(file)) return true;
  return false;
}

/// Counts without visiting every directory, which takes longer than reading the frames from a disk.
/// That works if the directories after the first are evenly spaced right up to the last.
std::optional<std::int64_t> count_even_pages(const std::filesystem::path& path) {
  TiffFile file(path);
  std::array<std::uint64_t, 3> places{};
  for (std::uint64_t& place : places) {
    if (!is_frame(file) || !file.plain_pixels_at() || TIFFLastDirectory(file.get())) return {};
    place = TIFFCurrentDirOffset(file.get());
    if (!TIFFReadDirectory(file.get())) return {};
  }
  if (places[2] <= places[1]) return {};
  const std::uint64_t step = places[2] - places[1];
  const std::uint64_t steps = (file.size() - 1 - places[1]) / step;
  if (!file.is_last_directory_like(places[1] + steps * step, places[1])) return {};
  return steps + 2;
}

/// Counts up to the first damage, which reading reports when it gets there.
std::int64_t count_frames(const std::filesystem::path& path) {
  if (const auto pages = count_even_pages(path)) return *pages;
  TiffFile file(path);
  std::int64_t frames = is_frame(file) ? 1 : 0;
  try {
    while (to_next_frame(file)) ++frames;
  } catch (const Error&) {
    return frames;
  }
  return frames;
}

std::uint64_t page_bytes(const TiffFile& file) {
  return TIFFScanlineSize64(file.get()) * file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
}

/// That the current page can take, under the usual compressions.
std::uint64_t least_bytes(const TiffFile& file) {
  constexpr std::uint64_t best_ratio = 1400;  // LZW's, just.
  switch (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE: return page_bytes(file);
    case COMPRESSION_PACKBITS:
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return page_bytes(file) / best_ratio;
    default: return 0;
  }
}

/// The size of a frame if all lie as ImageJ puts them: back to back after the first directory. The
/// other directories come last, and past 4 GB there are none. Otherwise 0.
std::uint64_t imagej_step(const std::filesystem::path& path) {
  TiffFile file(path);
  const auto start = file.plain_pixels_at();
  if (!start || *start < TIFFCurrentDirOffset(file.get())) return 0;
  const std::uint64_t step = page_bytes(file);
  try {
    return !file.next_directory() || file.plain_pixels_at() == *start + step ? step : 0;
  } catch (const Error&) {
    return step;
  }
}

/// Decodes frames in rising order, through a handle of its own that it opens when first called.
struct PageDecoder {
  std::filesystem::path path;
  FrameLayout layout;
  std::shared_ptr<TiffFile> file;
  std::size_t frame = 0;

  bool operator()(std::size_t index, std::span<std::byte> pixels) {
    if (!file) {
      file = std::make_shared<TiffFile>(path);
      if (!is_frame(*file)) to_next_frame(*file);
    }
    for (; frame < index; ++frame)
      if (!to_next_frame(*file)) return false;
    TiffPage page(*file);
    if (page.layout() != layout) return false;
    page.read(pixels.data(), "");
    return true;
  }
};

class TiffReader : public FrameReader {
 public:
  explicit TiffReader(const std::filesystem::path& path) : file_(path) {
    // tifffile's own way of leaving out directories would pass for a single image.
    const std::string_view description = file_.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    if (description.find(R"("truncated": true)") != std::string_view::npos)
      throw not_a_clip(path,
                       "lists only its first frame: save it without tifffile's truncate=True");
    const ImageJNotes notes(file_);
    if (!is_frame(file_) && !to_next_frame(file_)) throw not_a_clip(path, "holds only previews");
    first_page_ = TiffPage(file_).layout();
    info_ = {.layout = first_page_, .fps = notes.fps()};
    if (first_page_.bits == 16) info_.layout.bits = depth_in_word(notes.bits());
    expect_room_for(path, least_bytes(file_));
    if (notes.images() > 1 && TIFFCurrentDirectory(file_.get()) == 0)
      frame_step_ = imagej_step(path);
    if (frame_step_ > 0) {
      whole_ = static_cast<std::int64_t>((file_.size() - *file_.plain_pixels_at()) / frame_step_);
      info_.frames = notes.images();
    } else {
      whole_ = TIFFLastDirectory(file_.get()) ? 1 : count_frames(path);
      info_.frames = std::max(whole_, notes.images());
    }
    expect_frames(path, whole_, *info_.frames);
    info_.format = info_.frames == 1 ? "TIFF image" : "TIFF stack";
    if (whole_ > 1 && file_.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
      ahead_.emplace(first_page_.bytes(), whole_, PageDecoder{path, first_page_});
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    if (next_ > 0 && !advance()) return std::nullopt;
    const std::string name = fmt::format("frame {}", next_);
    TiffPage page(file_);
    expect_same_layout(file_.path(), name, page.layout(), first_page_);
    if (!ahead_ || !ahead_->take(pixels)) page.read(pixels.data(), name);
    return FrameStamp{.number = next_++};
  }

  std::int64_t skip_towards(FrameNumber number) override {
    return frame_step_ > 0 ? skip_evenly(next_, number, std::min(whole_, *info_.frames)) : 0;
  }

 private:
  bool advance() {
    if (next_ == whole_ && next_ < info_.frames)
      throw cut_short(file_.path(), next_, *info_.frames);
    if (frame_step_ == 0) {
      read_ahead_of_next_directory();
      return to_next_frame(file_);
    }
    file_.shift_reads(next_ * frame_step_);
    return next_ < info_.frames;
  }

  /// A directory usually follows its pixels. The kernel copes with the jump back over small pages.
  void read_ahead_of_next_directory() {
    constexpr std::uint64_t small_page = 128 << 10;
    const std::uint64_t page = page_bytes(file_);
    if (page <= small_page || next_ == whole_) return;
    if (!read_ahead_) read_ahead_.emplace(file_.path());
    if (const auto start = file_.plain_pixels_at())
      read_ahead_->cover(*start, 2 * page + small_page);
  }

  TiffFile file_;
  std::optional<ReadAhead> read_ahead_;
  std::optional<DecodeAhead> ahead_;
  FrameLayout first_page_;
  ClipInfo info_;
  std::uint64_t frame_step_ = 0;  ///< Not 0 if the first directory serves for all frames.
  std::int64_t whole_ = 0;        ///< Frames that the file has room or directories for.
  FrameNumber next_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_tiff(const std::filesystem::path& path) {
  return std::make_unique<TiffReader>(path);
}

}  // namespace camtrig
