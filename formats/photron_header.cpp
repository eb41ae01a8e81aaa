#include "formats/photron_header.hpp"

#include <fcntl.h>

#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "formats/clip_errors.hpp"
#include "formats/extension.hpp"
#include "formats/header_values.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

/// The description comes first. Data for each frame may follow it.
constexpr std::size_t most_header_bytes = std::size_t{1} << 20;

/// Where a value is in each kind of header.
struct Key {
  const char* line;
  const char* element;
};

namespace key {
constexpr Key width{"Image Width", "imageDataInfo/resolution/width"};
constexpr Key height{"Image Height", "imageDataInfo/resolution/height"};
constexpr Key pixel_bits{"Color Bit", "imageDataInfo/colorInfo/bit"};
constexpr Key depth{"EffectiveBit Depth", "imageDataInfo/effectiveBit/depth"};
constexpr Key side{"EffectiveBit Side", "imageDataInfo/effectiveBit/side"};
constexpr Key file_format{"File Format", "imageFileInfo/fileFormat"};
constexpr Key frames{"Total Frame", "frameInfo/totalFrame"};
constexpr Key step{"Save Step", "frameInfo/skipFrame"};
constexpr Key rate{"Record Rate(fps)", "recordInfo/recordRate"};
constexpr Key shutter{"Shutter Speed(s)", "recordInfo/shutterSpeed"};
}  // namespace key

/// A .cih is lines of "key : value". A .cihx is XML with binary data before and after it.
class Values {
 public:
  explicit Values(std::filesystem::path path) : path_(std::move(path)) {
    const std::string text = read_text(File(path_, O_RDONLY), 0, most_header_bytes);
    if (extension_of(path_) == ".cihx")
      parse_xml(text);
    else
      parse_lines(text);
  }

  /// In lower case, and "" if it is absent.
  std::string text(Key key) const {
    const auto line = lines_.find(key.line);
    return in_lower_case(boost::trim_copy(
        line != lines_.end() ? line->second
                             : root().first_element_by_path(key.element).text().get()));
  }

  template <class T>
  T number(Key key, std::optional<T> otherwise = {}) const {
    const std::string value = text(key);
    if (value.empty() && otherwise) return *otherwise;
    const char* name = root().empty() ? key.line : key.element;
    if (value.empty()) throw damaged(path_, fmt::format("it does not state \"{}\"", name));
    T number = 0;
    const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (failure != std::errc() || *end != '\0')
      throw Error(R"({}: "{}" is "{:.40}". Write a plain number within range, such as 1000)",
                  path_.native(), name, value);
    return number;
  }

  /// A .cih writes "1/50000", and a .cihx only the divisor.
  double exposure_seconds() const {
    const std::string value = text(key::shutter);
    if (value.starts_with("1/")) return 1 / number_in<double>(value.substr(2));
    return root().empty() ? number_in<double>(value) : 1 / number_in<double>(value);
  }

 private:
  pugi::xml_node root() const { return xml_.child("cih"); }

  void parse_xml(std::string_view text) {
    constexpr std::string_view closing = "</cih>";
    const std::size_t start = text.find("<cih");
    const std::size_t end = text.find(closing, start);
    if (end == std::string_view::npos) throw damaged(path_, "it has no whole <cih> element");
    const pugi::xml_parse_result result = xml_.load_buffer(
        &text[start], end + closing.size() - start, pugi::parse_default, pugi::encoding_utf8);
    if (!result)
      throw damaged(path_, fmt::format("its XML is not valid ({})", result.description()));
  }

  void parse_lines(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);)
      if (const std::size_t colon = line.find(':'); colon != std::string::npos)
        lines_.emplace(boost::trim_copy(line.substr(0, colon)), line.substr(colon + 1));
  }

  std::filesystem::path path_;
  std::map<std::string, std::string> lines_;
  pugi::xml_document xml_;
};

RawFormat raw_format_of(const std::filesystem::path& path, const Values& values) {
  const int pixel_bits = values.number<int>(key::pixel_bits);
  const bool is_rgb = pixel_bits > 16 && pixel_bits % 3 == 0;
  const int sample_bits = is_rgb ? pixel_bits / 3 : pixel_bits;
  if (sample_bits != 8 && sample_bits != 10 && sample_bits != 12 && sample_bits != 16)
    throw Error("{} states {} bits a pixel. Save the clip with 8, 10, 12 or 16 bits a colour",
                path.native(), pixel_bits);
  const int bits =
      sample_bits == 16 ? depth_in_word(values.number<int>(key::depth, 16)) : sample_bits;
  return {.layout = layout_in(path, values.number<std::int64_t>(key::width),
                              values.number<std::int64_t>(key::height), bits),
          .packed_bits = sample_bits % 8 == 0 ? 0 : sample_bits,
          .spare_low_bits = values.text(key::side) == "higher" ? sample_bits - bits : 0,
          .colours = is_rgb ? Colours::rgb : Colours::grey};
}

}  // namespace

PhotronHeader read_photron_header(const std::filesystem::path& path) {
  const Values values(path);
  const std::string format = values.text(key::file_format);
  if (!format.empty() && format != "mraw")
    throw Error("{} describes a clip saved as {:.20}, not as .mraw: name that file or its folder",
                path.native(), format);
  PhotronHeader header{raw_format_of(path, values)};
  header.frames = values.number<std::int64_t>(key::frames);
  header.fps = valid_rate(values.number<double>(key::rate, 0) /
                          std::max(values.number<int>(key::step, 1), 1));
  if (const double seconds = values.exposure_seconds(); seconds > 0 && seconds < 3600)
    header.exposure = std::chrono::nanoseconds(std::llround(seconds * 1e9));
  return header;
}

}  // namespace camtrig
