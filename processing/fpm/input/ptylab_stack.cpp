#include <hdf5.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "processing/fpm/input/stack.hpp"

namespace camtrig::fpm {
namespace {

/// Owns one of HDF5's identifiers, which is negative if the call that gave it failed.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

std::vector<hsize_t> extent_of(const Id& dataset) {
  const Id space(H5Dget_space(*dataset));
  std::vector<hsize_t> extent(std::max(H5Sget_simple_extent_ndims(*space), 0));
  H5Sget_simple_extent_dims(*space, extent.data(), nullptr);
  return extent;
}

class PtyLabStack : public Stack {
 public:
  PtyLabStack(const Id& file, std::filesystem::path path)
      : path_(std::move(path)), frames_(H5Dopen2(*file, "ptychogram", H5P_DEFAULT)) {
    const std::vector<hsize_t> extent = extent_of(frames_);
    if (extent.size() != 3 || extent[0] > max_leds)
      throw Error("{}: ptychogram must hold up to {} frames, as frames x rows x columns",
                  path_.native(), max_leds);
    const FrameLayout layout = make_layout(extent[2], extent[1], 16);
    stored_ = {layout.width, layout.height};

    const auto number = [&](const char* name, double factor = 1) -> std::optional<double> {
      const std::vector<double> read = numbers(file, name, 1);
      return read.empty() ? std::nullopt : std::optional(read[0] * factor);
    };
    const double orientation = number("orientation").value_or(0);
    if (orientation < 0 || orientation > 7)
      throw Error("{}: orientation is {}, but must be 0 to 7", path_.native(), orientation);
    orientation_ = static_cast<int>(orientation);
    info_ = {.size = transposes() ? Size{stored_.height, stored_.width} : stored_,
             .span = extent[0],
             .wavelength_nm = number("wavelength", 1e9),
             .na = number("NA"),
             .led_height_mm = number("zled", 1e3)};
    if (const auto magnification = number("magnification"))
      info_.pixel_um = number("dxd", 1e6 / *magnification);
    const std::vector<double> encoder = numbers(file, "encoder", 2 * extent[0]);
    if (!encoder.empty() && extent_of(Id(H5Dopen2(*file, "encoder", H5P_DEFAULT))).back() != 2)
      throw Error("{}: encoder must have a row (y, x) for each LED", path_.native());
    for (std::size_t i = 0; i < encoder.size(); i += 2)
      info_.leds.push_back({std::ssize(info_.leds), Point{encoder[i + 1], encoder[i]} * 1e3});
  }

  const StackInfo& info() const override { return info_; }

  bool read(StackFrame& frame) override {
    if (next_ == info_.span) return false;
    const std::vector<float> values = read_values();
    // Whole grey levels stay as they are. Anything else is scaled to fill 16 bits.
    const float most = std::ranges::max(values);
    const bool are_levels = most <= UINT16_MAX && std::ranges::all_of(values, [](float value) {
                              return value == std::floor(value);
                            });
    frame.number = next_++;
    frame.unit = are_levels || most <= 0 ? 1 : static_cast<double>(most) / UINT16_MAX;
    frame.levels.resize(values.size());
    const auto [width, height] = info_.size;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const int column = (orientation_ & 1) != 0 ? width - 1 - x : x;
        const int row = (orientation_ & 2) != 0 ? height - 1 - y : y;
        const float value = values[transposes() ? column * height + row : row * width + column];
        frame.levels[y * width + x] = std::lrint(std::max(value, 0.0F) / frame.unit);
      }
    }
    return true;
  }

 private:
  /// PtyLab transposes first (4), then mirrors columns (1) and rows (2).
  bool transposes() const { return (orientation_ & 4) != 0; }

  /// None if there is no such dataset.
  std::vector<double> numbers(const Id& file, const char* name, hsize_t count) const {
    if (H5Lexists(*file, name, H5P_DEFAULT) <= 0) return {};
    const Id dataset(H5Dopen2(*file, name, H5P_DEFAULT));
    const hssize_t found = H5Sget_simple_extent_npoints(*Id(H5Dget_space(*dataset)));
    if (found != static_cast<hssize_t>(count))
      throw Error("{}: {} holds {} numbers, but must hold {}{}", path_.native(), name, found, count,
                  count > 1 ? ", two for the LED of each frame" : "");
    std::vector<double> values(count);
    if (H5Dread(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0 ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      throw Error("{}: {} does not hold finite numbers", path_.native(), name);
    return values;
  }

  std::vector<float> read_values() const {
    const std::array<hsize_t, 3> start{static_cast<hsize_t>(next_), 0, 0};
    const std::array<hsize_t, 3> count{1, static_cast<hsize_t>(stored_.height),
                                       static_cast<hsize_t>(stored_.width)};
    const Id in_file(H5Dget_space(*frames_));
    const Id in_memory(H5Screate_simple(3, count.data(), nullptr));
    H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    std::vector<float> values(stored_.area());
    if (H5Dread(*frames_, H5T_NATIVE_FLOAT, *in_memory, *in_file, H5P_DEFAULT, values.data()) < 0)
      throw Error("{}: frame {} is damaged, or compressed with a filter that HDF5 lacks",
                  path_.native(), next_);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
      throw Error("{}: frame {} holds values that are not finite", path_.native(), next_);
    return values;
  }

  std::filesystem::path path_;
  Id frames_;  ///< Keeps the file open.
  Size stored_;
  int orientation_ = 0;
  StackInfo info_;
  FrameNumber next_ = 0;
};

}  // namespace

std::unique_ptr<Stack> ptylab_stack(const std::filesystem::path& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  if (!is_regular_file(path) || H5Fis_hdf5(path.c_str()) <= 0) return nullptr;
  const Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (*file < 0) throw Error("{} is damaged, or still being written", path.native());
  if (H5Lexists(*file, "ptychogram", H5P_DEFAULT) <= 0) return nullptr;
  return std::make_unique<PtyLabStack>(file, path);
}

}  // namespace camtrig::fpm
