// A library of its own, which `open_hdf5` loads.

#include <algorithm>
#include <array>
#include <vector>

#include "formats/clip_errors.hpp"
#include "formats/frame_reader.hpp"
#include "formats/hdf5_handle.hpp"
#include "formats/header_values.hpp"

namespace camtrig {
namespace {

using hdf5::Handle;
using Shape = std::array<hsize_t, 3>;

class Hdf5Reader final : public FrameReader {
 public:
  explicit Hdf5Reader(std::filesystem::path path)
      : path_(std::move(path)),
        file_(checked(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, Handle(hdf5::without_locks())))),
        frames_(open_dataset("frames")) {
    if (attribute("format_version") > hdf5::format_version)
      throw Error("{} is from a later camtrig: upgrade this one", path_.native());
    read_shape();
    numbers_ = column<std::int64_t>("frame_numbers", H5T_NATIVE_INT64);
    times_ = column<std::int64_t>("utc_ns", H5T_NATIVE_INT64);
    exposures_ = column<double>("exposures", H5T_NATIVE_DOUBLE);
    info_.fps = valid_rate(attribute("fps"));
    info_.has_times = !times_.empty();
    if (numbers_.empty()) return;
    if (std::ranges::adjacent_find(numbers_, std::greater_equal()) != numbers_.end() ||
        numbers_.front() < 0 || numbers_.back() - numbers_.front() >= INT32_MAX)
      throw damaged(path_, "its frame numbers are not in order");
    info_.missing = numbers_.back() - numbers_.front() + 1 - *info_.frames;
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    if (next_ == info_.frames) return std::nullopt;
    const std::size_t bytes = info_.layout.bytes();
    if (block_frames_ == 1) {
      read_block(pixels.data());
    } else {
      block_.resize(block_frames_ * bytes);
      if (next_ % block_frames_ == 0) read_block(block_.data());
      std::copy_n(&block_[next_ % block_frames_ * bytes], bytes, pixels.begin());
    }
    FrameStamp stamp{.number = numbers_.empty() ? next_ : numbers_[next_] - numbers_.front()};
    if (!times_.empty()) stamp.time += std::chrono::nanoseconds(times_[next_]);
    if (!exposures_.empty())
      stamp.exposure = std::chrono::nanoseconds(std::llround(exposures_[next_] * 1e9));
    ++next_;
    return stamp;
  }

 private:
  hid_t checked(hid_t result) const {
    if (result < 0) throw damaged(path_, "HDF5 cannot read it");
    return result;
  }

  /// Negative if there is none. Only the named file is ever read.
  hid_t open_dataset(const char* name) const {
    H5L_info_t link{};
    if (H5Lget_info(file_, name, &link, H5P_DEFAULT) < 0) return H5I_INVALID_HID;
    if (link.type == H5L_TYPE_HARD) {
      const Handle dataset(checked(H5Dopen2(file_, name, H5P_DEFAULT)));
      const Handle storage(H5Dget_create_plist(dataset));
      if (H5Pget_layout(storage) != H5D_VIRTUAL && H5Pget_external_count(storage) == 0)
        return H5Dopen2(file_, name, H5P_DEFAULT);
    }
    throw Error("{}: `{}` only points to its data. Store them in it", path_.native(), name);
  }

  /// 0 if there is none.
  double attribute(const char* name) const {
    const Handle found(H5Aopen(file_, name, H5P_DEFAULT));
    double value = 0;
    if (found >= 0 && H5Sget_simple_extent_npoints(Handle(H5Aget_space(found))) == 1)
      H5Aread(found, H5T_NATIVE_DOUBLE, &value);
    return value;
  }

  /// A value for each frame, or none.
  template <class T>
  std::vector<T> column(const char* name, hid_t type) const {
    const Handle dataset(open_dataset(name));
    if (dataset < 0) return {};
    if (H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))) != info_.frames)
      throw damaged(path_, fmt::format("`{}` does not have one value for each frame", name));
    std::vector<T> values(*info_.frames);
    checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  void read_shape() {
    const Handle space(H5Dget_space(frames_));
    const Handle type(H5Dget_type(frames_));
    if (H5Sget_simple_extent_ndims(space) != 3 || H5Tget_class(type) != H5T_INTEGER ||
        H5Tget_sign(type) != H5T_SGN_NONE || H5Tget_size(type) > 2)
      throw Error(
          "{} is HDF5, but has no dataset `frames` of frames x height x width, in unsigned bytes "
          "or 16-bit words",
          path_.native());
    Shape shape{};
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    const int bits = H5Tget_size(type) == 1 ? 8 : depth_in_word(std::llround(attribute("bits")));
    const auto count = static_cast<std::int64_t>(shape[0]);
    expect_frames(path_, count, count);
    expect_room_for(path_, count);
    info_ = {"HDF5", layout_in(path_, shape[2], shape[1], bits), {}, count};

    // A chunk is decoded whole, so all the frames that share one are read together.
    Shape chunk{1};
    H5Pget_chunk(Handle(H5Dget_create_plist(frames_)), 3, chunk.data());
    constexpr hsize_t most_block_bytes = 1 << 28;
    block_frames_ = std::clamp<hsize_t>(most_block_bytes / info_.layout.bytes(), 1, chunk[0]);
  }

  void read_block(std::byte* pixels) const {
    hdf5::prepare_thread();
    const FrameLayout& layout = info_.layout;
    const Shape start{static_cast<hsize_t>(next_)};
    const Shape shape{static_cast<hsize_t>(std::min(block_frames_, *info_.frames - next_)),
                      static_cast<hsize_t>(layout.height), static_cast<hsize_t>(layout.width)};
    const Handle part(H5Dget_space(frames_));
    H5Sselect_hyperslab(part, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
    if (H5Dread(frames_, layout.bits > 8 ? H5T_NATIVE_UINT16 : H5T_NATIVE_UINT8,
                Handle(H5Screate_simple(3, shape.data(), nullptr)), part, H5P_DEFAULT, pixels) < 0)
      throw Error("{}: frame {} is damaged, or compressed in a way that HDF5 lacks. Use gzip",
                  path_.native(), next_);
  }

  std::filesystem::path path_;
  Handle file_;
  Handle frames_;
  ClipInfo info_;
  std::vector<std::int64_t> numbers_;
  std::vector<std::int64_t> times_;
  std::vector<double> exposures_;
  std::int64_t block_frames_ = 1;
  std::vector<std::byte> block_;
  std::int64_t next_ = 0;
};

}  // namespace
}  // namespace camtrig

/// The caller owns the result.
extern "C" camtrig::FrameReader* camtrig_new_hdf5_reader(const char* path) {
  return new camtrig::Hdf5Reader(path);
}
