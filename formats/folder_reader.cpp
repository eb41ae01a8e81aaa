#include <algorithm>
#include <charconv>
#include <fstream>
#include <iterator>
#include <string_view>

#include "formats/clip_errors.hpp"
#include "formats/decode_ahead.hpp"
#include "formats/folder_listing.hpp"
#include "formats/header_values.hpp"
#include "formats/readers.hpp"
#include "formats/signature.hpp"

namespace camtrig {
namespace {

/// The rows of the table of times that `export` puts beside its frames. None in any other folder.
std::vector<std::string> exported_times(const std::filesystem::path& folder) {
  std::ifstream table(folder / "times.csv");
  std::string header;
  if (!(table >> header) || !header.ends_with("frame,time,utc_ns")) return {};
  return {std::istream_iterator<std::string>(table), {}};
}

/// From the first row to the last, whose times are rounded to 1 ns.
std::optional<double> rate_of(const std::vector<std::string>& rows) {
  const auto time_in = [](std::string_view row) {
    return number_in<double>(row.substr(row.find(',') + 1));
  };
  const double frames = number_in<double>(rows.back()) - number_in<double>(rows.front());
  const double seconds = time_in(rows.back()) - time_in(rows.front());
  const double whole = std::round(frames / seconds);
  return valid_rate(std::abs(frames / whole - seconds) < 1e-9 ? whole : frames / seconds);
}

/// The numbers of exported frames, which skip those that the clip lacked. None if the files have
/// been renamed.
std::vector<FrameNumber> numbers_in(const std::vector<std::string>& names) {
  constexpr std::string_view prefix = "frame_";
  std::vector<FrameNumber> numbers;
  for (const std::string& name : names) {
    std::int32_t number = 0;
    if (!name.starts_with(prefix) ||
        std::from_chars(&name[prefix.size()], name.data() + name.size(), number).ec !=
            std::errc{} ||
        (!numbers.empty() && number <= numbers.back()))
      return {};
    numbers.push_back(number);
  }
  return numbers;
}

class FolderReader : public FrameReader {
 public:
  explicit FolderReader(std::filesystem::path folder)
      : folder_(std::move(folder)), listing_(list_frames(folder_)) {
    const std::size_t files = listing_.names.size();
    const ClipInfo first = open_file(0)->info();
    info_ = {listing_.format, first.layout, first.fps, files};
    // Opening every file of a long series to count its pages would take as long as reading it.
    if (first.frames > 1) {
      info_.frames = first.frames;
      for (std::size_t i = 1; i < files; ++i) *info_.frames += *open_file(i)->info().frames;
      return;
    }
    if (const auto rows = exported_times(folder_); !rows.empty()) follow_export(rows);
    ahead_.emplace(info_.layout.bytes(), files,
                   [this](std::size_t index, std::span<std::byte> pixels) {
                     const auto image = open_file(index);
                     return image->info().layout == info_.layout && image->read(pixels) &&
                            !image->read(pixels);
                   });
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    while (!file_ || !file_->read(pixels)) {
      file_ = nullptr;
      if (next_file_ == listing_.names.size()) return std::nullopt;
      const std::size_t index = next_file_++;
      if (!numbers_.empty()) next_number_ = std::max(next_number_, numbers_[index]);
      if (ahead_ && ahead_->take(pixels)) break;
      auto file = open_file(index);
      expect_same_layout(folder_, listing_.names[index], file->info().layout, info_.layout);
      file_ = std::move(file);
    }
    return FrameStamp{.number = next_number_++};
  }

 private:
  void follow_export(const std::vector<std::string>& rows) {
    numbers_ = numbers_in(listing_.names);
    if (numbers_.empty()) return;
    std::vector<FrameNumber> listed(rows.size());
    std::ranges::transform(rows, listed.begin(), number_in<FrameNumber>);
    std::ranges::sort(listed);
    for (std::size_t i = 0; i < numbers_.size(); ++i)
      if (!std::ranges::binary_search(listed, numbers_[i]))
        throw Error(
            "{} holds {}, which its times.csv does not list, so it may be left from another "
            "export. "
            "Remove such frames, or times.csv if they belong",
            folder_.native(), listing_.names[i]);
    const FrameNumber first = numbers_.front();
    for (FrameNumber& number : numbers_) number -= first;
    info_.fps = rate_of(rows);
    info_.missing = numbers_.back() + 1 - std::ssize(numbers_);
  }

  std::unique_ptr<FrameReader> open_file(std::size_t index) const {
    const std::filesystem::path path = folder_ / listing_.names[index];
    const Opener open = opener_for(path);
    if (open == nullptr) throw not_a_clip(path, "is not the image that its name promises");
    return open(path);
  }

  std::filesystem::path folder_;
  FolderListing listing_;
  std::vector<FrameNumber> numbers_;
  ClipInfo info_;
  std::size_t next_file_ = 0;
  std::unique_ptr<FrameReader> file_;  ///< A stack, or a file that has a fault.
  FrameNumber next_number_ = 0;
  std::optional<DecodeAhead> ahead_;
};

}  // namespace

std::unique_ptr<FrameReader> open_folder(const std::filesystem::path& path) {
  return std::make_unique<FolderReader>(path);
}

}  // namespace camtrig
