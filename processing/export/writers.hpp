#pragma once

#include "processing/export/clip_writer.hpp"

// The writers behind `open_writer`. Each is in the file of its format.
namespace camtrig {

struct WriterPlan {
  std::filesystem::path path;
  ClipInfo clip;
  double play_fps = usual_play_fps;
  FrameNumber start = 0;
  std::uint64_t most_tiff_bytes = 4'000'000'000;
};

std::unique_ptr<ClipWriter> create_cine(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_hdf5(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_mkv(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_mp4(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_png(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_png_folder(const WriterPlan& plan);
std::unique_ptr<ClipWriter> create_tiff(const WriterPlan& plan);

}  // namespace camtrig
