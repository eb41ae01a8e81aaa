#include <fcntl.h>

#include <deque>
#include <future>

#include "core/error.hpp"
#include "formats/batching.hpp"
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
  explicit PngFolder(const WriterPlan& plan)
      : ClipWriter(plan.clip), folder_(plan.path), batching_(clip().layout.bytes()) {
    std::error_code failure;
    create_directories(folder_, failure);
    if (failure) throw Error("cannot create {}: {}", folder_.native(), failure.message());
  }

  void finish() override {
    start_batch();
    for (std::future<void>& batch : under_way_) batch.get();
    if (is_timed()) write_text(File(folder_ / "times.csv", O_WRONLY | O_CREAT | O_EXCL), 0, times_);
  }

 private:
  struct Image {
    FrameNumber number;
    std::vector<std::byte> pixels;
  };

  void append(const FrameStamp& stamp, std::span<const std::byte> pixels) override {
    batch_.push_back({stamp.number, {pixels.begin(), pixels.end()}});
    if (batch_.size() == batching_.frames) start_batch();
    times_ +=
        fmt::format("{},{:.9f},{}\n", stamp.number, seconds_to(stamp),
                    clip().has_times ? std::to_string(stamp.time.time_since_epoch().count()) : "");
  }

  void start_batch() {
    if (under_way_.size() == batching_.batches) {
      under_way_.front().get();
      under_way_.pop_front();
    }
    under_way_.push_back(std::async(std::launch::async, [this, batch = std::exchange(batch_, {})] {
      for (const Image& image : batch)
        write_png(folder_ / fmt::format("frame_{:06}.png", image.number), clip().layout,
                  image.pixels.data());
    }));
  }

  std::filesystem::path folder_;
  Batching batching_;
  std::string times_ = "frame,time,utc_ns\n";
  std::vector<Image> batch_;
  std::deque<std::future<void>> under_way_;  ///< Last, since its threads use the rest.
};

}  // namespace

std::unique_ptr<ClipWriter> create_png(const WriterPlan& plan) {
  return std::make_unique<PngImage>(plan);
}

std::unique_ptr<ClipWriter> create_png_folder(const WriterPlan& plan) {
  return std::make_unique<PngFolder>(plan);
}

}  // namespace camtrig
