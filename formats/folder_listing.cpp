#include "formats/folder_listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "formats/clip_errors.hpp"
#include "formats/extension.hpp"

namespace camtrig {
namespace {

using Names = std::vector<std::string>;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Takes the leading digits off `text`, and returns them without their leading zeros.
std::string_view take_number(std::string_view& text) {
  while (text.starts_with('0')) text.remove_prefix(1);
  const std::string_view number(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(number.size());
  return number;
}

/// Numbers go by value, and letters whatever their case. Extensions only break ties.
bool naturally_before(std::string_view first, std::string_view second) {
  std::string_view a = first.substr(0, first.rfind('.'));
  std::string_view b = second.substr(0, second.rfind('.'));
  while (!a.empty() && !b.empty()) {
    if (is_digit(a[0]) && is_digit(b[0])) {
      const std::string_view x = take_number(a);
      const std::string_view y = take_number(b);
      if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    } else {
      if (lower_case(a[0]) != lower_case(b[0])) return lower_case(a[0]) < lower_case(b[0]);
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? first < second : a.empty();
}

/// The image type that a name promises, or "". A damaged frame must not pass for a stray file, so
/// the content has no say here.
std::string_view type_of(const std::filesystem::path& name) {
  static const std::map<std::string, std::string_view> types{
      {".tif", "TIFF"}, {".tiff", "TIFF"}, {".png", "PNG"}, {".jpg", "JPEG"}, {".jpeg", "JPEG"},
      {".bmp", "BMP"},  {".pgm", "PGM"},   {".pnm", "PGM"}, {".ppm", "PPM"}};
  const auto found = types.find(extension_of(name));
  return found == types.end() ? "" : found->second;
}

/// What the names of one series share: "frame_" for "Frame_012.tif".
std::string series_of(const std::string& name) {
  std::string series = name.substr(0, name.rfind('.'));
  std::erase_if(series, is_digit);
  return in_lower_case(series);
}

std::map<std::string_view, Names> images_by_type(const std::filesystem::path& folder) {
  std::map<std::string_view, Names> images;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::string name = entry->path().filename();
    const std::string_view type = type_of(name);
    std::error_code reported_when_read;
    if (!type.empty() && !name.starts_with('.') && !entry->is_directory(reported_when_read))
      images[type].push_back(std::move(name));
  }
  if (failure) throw Error("cannot list {}: {}", folder.native(), failure.message());
  return images;
}

/// Images of another type, such as a preview, are strays if they are few and named differently.
bool are_strays(const Names& others, const Names& frames) {
  if (4 * others.size() > frames.size()) return false;
  std::set<std::string> series;
  for (const std::string& name : others) series.insert(series_of(name));
  return std::ranges::none_of(frames,
                              [&](const auto& name) { return series.contains(series_of(name)); });
}

/// Takes "dark.tif" out of "frame_1.tif", "frame_2.tif" and so on: the few names without a number,
/// if all the others are of one series and do not start as they do. Returns them.
Names take_unnumbered(Names& names) {
  const auto is_numbered = [](const std::string& name) {
    return std::ranges::any_of(name, is_digit);
  };
  const auto rest = std::ranges::partition(names, is_numbered);
  Names unnumbered(rest.begin(), rest.end());
  if (unnumbered.empty() || 5 * unnumbered.size() > names.size()) return {};
  const std::string series = series_of(names.front());
  const auto is_of_series = [&](const std::string& name) { return series_of(name) == series; };
  const auto starts_it = [&](const std::string& name) {
    return series.starts_with(series_of(name));
  };
  if (!std::all_of(names.begin(), rest.begin(), is_of_series) ||
      std::ranges::any_of(unnumbered, starts_it))
    return {};
  names.erase(rest.begin(), rest.end());
  return unnumbered;
}

}  // namespace

FolderListing list_frames(const std::filesystem::path& folder) {
  auto images = images_by_type(folder);
  if (images.empty()) throw not_a_clip(folder, "is a folder with no images in it");
  auto& [type, frames] =
      *std::ranges::max_element(images, {}, [](const auto& each) { return each.second.size(); });
  for (const auto& [other_type, others] : images)
    if (other_type != type && !are_strays(others, frames))
      throw Error(
          "{} mixes {} {} and {} {} images, so it is not clear which are the frames. Keep one "
          "type in the folder, or name a single file",
          folder.native(), frames.size(), type, others.size(), other_type);
  FolderListing listing{fmt::format("folder of {} images", type), std::move(frames)};
  if (const Names left_out = take_unnumbered(listing.names); !left_out.empty())
    listing.format += fmt::format(", without {}", fmt::join(left_out, ", "));
  std::ranges::sort(listing.names, naturally_before);
  return listing;
}

}  // namespace camtrig
