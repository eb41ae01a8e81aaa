#include <algorithm>
#include <vector>

#include "formats/clip_errors.hpp"
#include "formats/extension.hpp"
#include "formats/photron_header.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/readers.hpp"

namespace camtrig {
namespace {

using Path = std::filesystem::path;

/// The file that is named as `named` is, but with `extension` in any mix of cases.
std::optional<Path> partner_of(Path named, const std::string& extension) {
  for (unsigned capitals = 0; capitals < 1U << extension.size(); ++capitals) {
    std::string spelling = extension;
    for (std::size_t i = 0; i < spelling.size(); ++i)
      if (capitals >> i & 1) spelling[i] += 'A' - 'a';
    std::error_code absent;
    if (is_regular_file(named.replace_extension(spelling), absent)) return named;
  }
  return std::nullopt;
}

Path header_for(const Path& named) {
  if (extension_of(named) != ".mraw") return named;
  for (const char* extension : {"cihx", "cih"})
    if (const auto header = partner_of(named, extension)) return *header;
  throw Error("{0} holds only pixels: put {1}.cihx or {1}.cih, which says their size, beside it",
              named.native(), named.stem().native());
}

Path pixels_for(const Path& named) {
  if (extension_of(named) == ".mraw") return named;
  if (const auto pixels = partner_of(named, "mraw")) return *pixels;
  throw Error("{} holds no pixels: put {}.mraw beside it", named.native(), named.stem().native());
}

/// Some programs state 12 bits whatever their words hold, which would read as saturated.
bool exceeds_its_depth(const File& file, const RawFormat& format) {
  if (format.layout.packing != Packing::word || format.packed_bits + format.spare_low_bits != 0)
    return false;
  constexpr std::uint64_t most_looked_at = 1 << 22;
  std::vector<std::byte> start(std::min(format.stored_bytes(), most_looked_at));
  return exceeds_depth(start.data(), file.read_at(0, start) / 2, format.layout.bits);
}

/// A Photron recording: frames back to back, described by a second file.
class MrawReader final : public FrameReader {
 public:
  explicit MrawReader(const Path& named)
      : header_(read_photron_header(header_for(named))),
        file_(open_to_stream(pixels_for(named))),
        frames_(file_, header_),
        whole_(static_cast<std::int64_t>(file_.size() / header_.stored_bytes())),
        info_{"Photron mraw", header_.layout, header_.fps, header_.frames} {
    expect_frames(file_.path(), whole_, header_.frames);
    if (whole_ > header_.frames)
      throw Error(
          "{} has room for {} frames of {}x{}, but {} lists {}. Use the header that was saved with "
          "it",
          file_.path().native(), whole_, header_.layout.width, header_.layout.height,
          header_for(named).filename().native(), header_.frames);
    if (exceeds_its_depth(file_, header_)) info_.layout.bits = 16;
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    if (next_ == header_.frames) return std::nullopt;
    if (!frames_.read(next_ * header_.stored_bytes(), pixels.data()))
      throw cut_short(file_.path(), next_, header_.frames);
    return FrameStamp{.number = next_++, .exposure = header_.exposure};
  }

  std::int64_t skip_towards(FrameNumber number) override {
    return skip_evenly(next_, number, whole_);
  }

 private:
  PhotronHeader header_;
  File file_;
  RawFrames frames_;
  std::int64_t whole_;
  ClipInfo info_;
  FrameNumber next_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_mraw(const std::filesystem::path& path) {
  return std::make_unique<MrawReader>(path);
}

}  // namespace camtrig
