#pragma once

#include <optional>

#include "processing/defectogram/input.hpp"

namespace camtrig::defectogram {

enum class Format : std::uint8_t { png, tiff, pgm, csv, text, raw };

/// By the extension, in any case.
std::optional<Format> format_of(const stage::Path& path);

/// Saves a result of filtering `input`. In text a kept sample has the value that it came with.
void write_scan(const stage::Run& run, const Settings& settings, const Input& input,
                const Scan& scan, const stage::Path& path);

/// A PNG image that is white where `scan` is not zero.
void write_mask(const Scan& scan, const stage::Path& path);

}  // namespace camtrig::defectogram
