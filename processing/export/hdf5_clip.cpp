#include <hdf5.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

constexpr int format_version = 1;

/// A reference to any of HDF5's objects.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  operator hid_t() const { return id_; }
  /// Negative if what was still to be written cannot be.
  int close() { return id_ < 0 ? 0 : H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)); }

 private:
  hid_t id_;
};

hid_t create_file(const std::filesystem::path& path) {
  // HDF5's own clean-up at exit crashes on a file that could not be closed.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
}

class Hdf5Clip final : public ClipWriter {
 public:
  explicit Hdf5Clip(const WriterPlan& plan)
      : ClipWriter(plan.clip),
        path_(plan.path),
        file_(checked(create_file(path_))),
        frames_(create_frames()) {}

  void finish() override {
    add_column("frame_numbers", H5T_NATIVE_INT64, numbers_.data());
    if (is_timed()) add_column("times", H5T_NATIVE_DOUBLE, times_.data());
    if (clip().has_times) add_column("utc_ns", H5T_NATIVE_INT64, utc_.data());
    if (std::ranges::max(exposures_) > 0)
      add_column("exposures", H5T_NATIVE_DOUBLE, exposures_.data());
    add_attribute("format_version", H5T_NATIVE_INT, &format_version);
    add_attribute("bits", H5T_NATIVE_INT, &clip().layout.bits);
    if (clip().fps) add_attribute("fps", H5T_NATIVE_DOUBLE, &*clip().fps);
    checked(frames_.close());
    checked(file_.close());
  }

 private:
  using Shape = std::array<hsize_t, 3>;

  /// HDF5 has a stack of its own messages, but the cause is the system's.
  hid_t checked(hid_t result) const {
    if (result < 0) throw Error("cannot write {}: {}", path_.native(), errno_text());
    return result;
  }

  Shape shape_of(hsize_t frames) const {
    return {frames, static_cast<hsize_t>(clip().layout.height),
            static_cast<hsize_t>(clip().layout.width)};
  }

  hid_t create_frames() const {
    const Handle space(H5Screate_simple(3, shape_of(0).data(), shape_of(H5S_UNLIMITED).data()));
    const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_chunk(properties, 3, shape_of(1).data()));
    return checked(H5Dcreate2(file_, "frames",
                              clip().layout.bits > 8 ? H5T_STD_U16LE : H5T_STD_U8LE, space,
                              H5P_DEFAULT, properties, H5P_DEFAULT));
  }

  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    const Shape place{numbers_.size(), 0, 0};
    checked(H5Dset_extent(frames_, shape_of(numbers_.size() + 1).data()));
    checked(H5Dwrite_chunk(frames_, H5P_DEFAULT, 0, place.data(), pixels.size(), pixels.data()));
    numbers_.push_back(stamp.number);
    times_.push_back(seconds_to(stamp));
    utc_.push_back(stamp.time.time_since_epoch().count());
    exposures_.push_back(std::chrono::duration<double>(stamp.exposure).count());
  }

  /// `values` has one for each frame.
  void add_column(const char* name, hid_t type, const void* values) const {
    const hsize_t count = numbers_.size();
    const Handle space(H5Screate_simple(1, &count, nullptr));
    Handle column(
        checked(H5Dcreate2(file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    checked(H5Dwrite(column, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    checked(column.close());
  }

  void add_attribute(const char* name, hid_t type, const void* value) const {
    const Handle space(H5Screate(H5S_SCALAR));
    const Handle attribute(checked(H5Acreate2(file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT)));
    checked(H5Awrite(attribute, type, value));
  }

  std::filesystem::path path_;
  Handle file_;
  Handle frames_;
  std::vector<std::int64_t> numbers_;
  std::vector<double> times_;
  std::vector<std::int64_t> utc_;
  std::vector<double> exposures_;
};

}  // namespace

std::unique_ptr<ClipWriter> create_hdf5(const WriterPlan& plan) {
  return std::make_unique<Hdf5Clip>(plan);
}

}  // namespace camtrig
