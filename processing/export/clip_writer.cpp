#include "processing/export/clip_writer.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "formats/extension.hpp"
#include "processing/export/writers.hpp"

namespace camtrig {
namespace {

using Creator = std::unique_ptr<ClipWriter> (*)(const WriterPlan&);

Creator creator_for(const std::filesystem::path& output) {
  static const std::map<std::string, Creator> creators{
      {"", create_png_folder}, {".png", create_png},   {".tif", create_tiff},
      {".tiff", create_tiff},  {".cine", create_cine}, {".h5", create_hdf5},
      {".hdf5", create_hdf5},  {".mkv", create_mkv},   {".mp4", create_mp4}};
  const auto found = creators.find(extension_of(output));
  if (found == creators.end())
    throw UsageError(
        "{} files cannot be written: end --out in .tif, .cine, .h5, .mkv or .mp4, in .png for one "
        "frame, or in / for a folder of PNG images",
        output.extension().native());
  return found->second;
}

}  // namespace

ClipWriter::ClipWriter(const ClipInfo& clip) : clip_(clip), given_stride_(clip.layout.stride) {
  clip_.layout.stride = packed_bytes(clip.layout.packing, clip.layout.width);
  if (clip_.layout.stride != given_stride_) unpadded_.resize(clip_.layout.bytes());
}

void ClipWriter::write(FrameStamp stamp, const std::byte* pixels) {
  if (!clip_.has_times) {
    const auto steps = static_cast<double>(stamp.number - first_.value_or(stamp).number);
    stamp.time = UtcTime(std::chrono::round<UtcTime::duration>(
        std::chrono::duration<double>(clip_.fps ? steps / *clip_.fps : 0)));
  }
  if (!first_) first_ = stamp;
  const FrameLayout& layout = clip_.layout;
  if (unpadded_.empty()) return append(stamp, {pixels, layout.bytes()});
  for (int y = 0; y < layout.height; ++y)
    std::copy_n(pixels + y * given_stride_, layout.stride, &unpadded_[y * layout.stride]);
  append(stamp, unpadded_);
}

double ClipWriter::seconds_to(const FrameStamp& stamp) const {
  return std::chrono::duration<double>(stamp.time - first().time).count();
}

void expect_writable(const std::filesystem::path& output) { creator_for(output); }

std::unique_ptr<ClipWriter> open_writer(const std::filesystem::path& output, const ClipInfo& clip,
                                        double play_fps, FrameNumber start) {
  return creator_for(output)({output, clip, play_fps, start});
}

}  // namespace camtrig
