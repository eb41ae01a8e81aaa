#include <fmt/core.h>

#include "formats/tiff_writer.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

/// ImageJ stacks: NAME.tif, then NAME_2.tif and so on.
class TiffClip final : public ClipWriter {
 public:
  explicit TiffClip(const WriterPlan& plan)
      : ClipWriter(plan.clip), path_(plan.path), most_bytes_(plan.most_tiff_bytes) {
    start_part();
  }

  void finish() override {
    const FrameLayout& layout = clip().layout;
    // ImageJ passes over `bits`, which gives camtrig's reader the depth.
    std::string notes =
        fmt::format("ImageJ=1.11a\nimages={0}\nframes={0}\nloop=false\n", part_->pages());
    notes += fmt::format("min=0\nmax={}\nbits={}\n", layout.full_scale(), layout.bits);
    if (clip().fps) notes += fmt::format("finterval={}\n", 1 / *clip().fps);
    part_->finish(notes);
  }

 private:
  void append(const FrameStamp& /*stamp*/, std::span<const std::byte> pixels) override {
    if (!part_->has_room()) {
      finish();
      start_part();
    }
    part_->append(pixels);
  }

  void start_part() {
    std::filesystem::path path = path_;
    if (++parts_ > 1)
      path.replace_filename(
          fmt::format("{}_{}{}", path_.stem().native(), parts_, path_.extension().native()));
    const FrameLayout& layout = clip().layout;
    part_.emplace(path, TiffShape{layout.width, layout.height, layout.bits > 8 ? 16 : 8},
                  most_bytes_);
  }

  std::filesystem::path path_;
  std::uint64_t most_bytes_;
  int parts_ = 0;
  std::optional<TiffWriter> part_;
};

}  // namespace

std::unique_ptr<ClipWriter> create_tiff(const WriterPlan& plan) {
  return std::make_unique<TiffClip>(plan);
}

}  // namespace camtrig
