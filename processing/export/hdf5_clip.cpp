#include <fcntl.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/file.hpp"
#include "formats/hdf5_handle.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

using hdf5::Handle;

/// Small frames share a chunk, since each costs HDF5 as much as copying 20 kB.
hsize_t frames_a_chunk(const ClipInfo& clip) {
  constexpr std::int64_t chunk_bytes = 256 << 10;
  return std::clamp<std::int64_t>(chunk_bytes / clip.layout.bytes(), 1,
                                  std::max<std::int64_t>(clip.frames.value_or(chunk_bytes), 1));
}

class Hdf5Clip final : public ClipWriter {
 public:
  explicit Hdf5Clip(const WriterPlan& plan)
      : ClipWriter(plan.clip),
        path_(plan.path),
        chunk_frames_(frames_a_chunk(clip())),
        file_(checked(
            H5Fcreate(path_.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, Handle(hdf5::without_locks())))),
        frames_(create_frames()) {}

  void finish() override {
    hdf5::prepare_thread();
    if (!chunk_.empty()) {
      chunk_.resize(chunk_frames_ * clip().layout.bytes());
      write_chunk(chunk_);
    }
    add_column("frame_numbers", H5T_NATIVE_INT64, numbers_.data());
    if (is_timed()) add_column("times", H5T_NATIVE_DOUBLE, times_.data());
    if (clip().has_times) add_column("utc_ns", H5T_NATIVE_INT64, utc_.data());
    if (std::ranges::max(exposures_) > 0)
      add_column("exposures", H5T_NATIVE_DOUBLE, exposures_.data());
    add_attribute("format_version", H5T_NATIVE_INT, &hdf5::format_version);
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
    checked(H5Pset_chunk(properties, 3, shape_of(chunk_frames_).data()));
    return checked(H5Dcreate2(file_, "frames",
                              clip().layout.bits > 8 ? H5T_STD_U16LE : H5T_STD_U8LE, space,
                              H5P_DEFAULT, properties, H5P_DEFAULT));
  }

  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    numbers_.push_back(stamp.number);
    times_.push_back(seconds_to(stamp));
    utc_.push_back(stamp.time.time_since_epoch().count());
    exposures_.push_back(std::chrono::duration<double>(stamp.exposure).count());
    if (chunk_frames_ == 1) return write_chunk(pixels);
    chunk_.insert(chunk_.end(), pixels.begin(), pixels.end());
    if (numbers_.size() % chunk_frames_ == 0) write_chunk(chunk_);
  }

  /// The one that holds the latest frame.
  void write_chunk(std::span<const std::byte> pixels) {
    hdf5::prepare_thread();
    const Shape place{(numbers_.size() - 1) / chunk_frames_ * chunk_frames_, 0, 0};
    checked(H5Dset_extent(frames_, shape_of(numbers_.size()).data()));
    checked(H5Dwrite_chunk(frames_, H5P_DEFAULT, 0, place.data(), pixels.size(), pixels.data()));
    chunk_.clear();
    // The disk starts now, instead of when the whole file is synced.
    constexpr std::size_t writeback_bytes = 8 << 20;
    unsent_bytes_ += pixels.size();
    if (unsent_bytes_ < writeback_bytes) return;
    sync_file_range(File(path_, O_RDONLY).descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unsent_bytes_ = 0;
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
  hsize_t chunk_frames_;
  Handle file_;
  Handle frames_;
  std::vector<std::byte> chunk_;
  std::size_t unsent_bytes_ = 0;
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
