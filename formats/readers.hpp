#pragma once

#include <filesystem>
#include <memory>

#include "formats/frame_reader.hpp"

// The readers behind `open_reader`. Each is in the file of its name.
namespace camtrig {

using Opener = std::unique_ptr<FrameReader> (*)(const std::filesystem::path&);

std::unique_ptr<FrameReader> open_bmp(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_cine(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_folder(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_hdf5(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_jpeg(const std::filesystem::path& path);
/// Given the .mraw, or its .cih or .cihx.
std::unique_ptr<FrameReader> open_mraw(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_png(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_pnm(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_seq(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_tiff(const std::filesystem::path& path);
std::unique_ptr<FrameReader> open_video(const std::filesystem::path& path);

}  // namespace camtrig
