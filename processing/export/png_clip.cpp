#include <fcntl.h>

#include "core/error.hpp"
#include "formats/png_writer.hpp"
#include "formats/raw_bytes.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

class PngImage final : public ClipWriter {
 public:
  explicit PngImage(const WriterPlan& plan) : ClipWriter(plan.clip), path_(plan.path) {}

  void finish() override {}

 private:
  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    if (stamp.number != first().number)
      throw UsageError(
          "{} can hold one frame, and there are more: end --out in / for a folder of PNG images, "
          "or in .tif for a stack",
          path_.filename().native());
    write_png(path_, clip().layout, pixels.data());
  }

  std::filesystem::path path_;
};

/// An image for each frame, named by its number, and a table of their times.
class PngFolder final : public ClipWriter {
 public:
  explicit PngFolder(const WriterPlan& plan) : ClipWriter(plan.clip), folder_(plan.path) {
    std::error_code failure;
    create_directories(folder_, failure);
    if (failure) throw Error("cannot create {}: {}", folder_.native(), failure.message());
  }

  void finish() override {
    if (is_timed()) write_text(File(folder_ / "times.csv", O_WRONLY | O_CREAT | O_EXCL), 0, times_);
  }

 private:
  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    write_png(folder_ / fmt::format("frame_{:06}.png", stamp.number), clip().layout, pixels.data());
    times_ +=
        fmt::format("{},{:.9f},{}\n", stamp.number, seconds_to(stamp),
                    clip().has_times ? std::to_string(stamp.time.time_since_epoch().count()) : "");
  }

  std::filesystem::path folder_;
  std::string times_ = "frame,time,utc_ns\n";
};

}  // namespace

std::unique_ptr<ClipWriter> create_png(const WriterPlan& plan) {
  return std::make_unique<PngImage>(plan);
}

std::unique_ptr<ClipWriter> create_png_folder(const WriterPlan& plan) {
  return std::make_unique<PngFolder>(plan);
}

}  // namespace camtrig
