#include "processing/defectogram/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/page_buffer.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/signature.hpp"
#include "processing/defectogram/output.hpp"
#include "processing/defectogram/raw_scan.hpp"
#include "processing/defectogram/text_matrix.hpp"

namespace camtrig::defectogram {
namespace {

Input read_frame(const stage::Run& run) {
  const auto reader = run.open(run.input());
  const FrameLayout layout = reader->info().layout;
  Scan scan(run.scratch(), {layout.height, layout.width, layout.bits > 8 ? 2 : 1});
  const PageBuffer pixels(layout.bytes());
  if (!reader->read(pixels.bytes())) throw Error("{} holds no image", run.input().native());
  scan.write(0, 0, pixels.bytes().first(layout.bytes()));
  if (reader->read(pixels.bytes()))
    throw Error("{} holds several frames, and a scan is one image", run.input().native());
  return {std::move(scan), static_cast<int>(layout.full_scale())};
}

/// Whole numbers stay as they are. Others are spread over 16 bits.
Input read_text_matrix(const stage::Run& run, std::optional<double> full_scale) {
  std::vector<double> values;
  std::int64_t rows = 0;
  double peak = 0;
  bool whole = true;
  for (TextMatrix text(run.input()); text.next_row(values); ++rows) {
    run.stop_if_cancelled();
    peak = std::max(peak, std::ranges::max(values));
    whole =
        whole && std::ranges::all_of(values, [](double each) { return each == std::floor(each); });
  }
  if (rows == 0) throw Error("{} holds no rows of numbers", run.input().native());
  double top = whole || peak > 1 ? 255 : 1;
  while (top < peak) top = 2 * top + 1;
  top = full_scale.value_or(top);

  const double largest = std::max(top, peak);
  const bool is_scaled = !whole || largest > 65535;
  const double unit = is_scaled ? largest / 65535 : 1;
  Input input{Scan(run.scratch(), checked_shape(run.input(), rows, std::ssize(values),
                                                is_scaled || largest > 255 ? 2 : 1)),
              std::max(1, static_cast<int>(std::lround(top / unit)))};
  if (is_scaled) input.unit = unit;
  std::vector<std::uint16_t> levels(values.size());
  TextMatrix text(run.input());
  for (int y = 0; y < rows && text.next_row(values) && values.size() == levels.size(); ++y) {
    run.stop_if_cancelled();
    std::ranges::transform(values, levels.begin(),
                           [&](double each) { return std::lround(each / unit); });
    input.scan.write_levels(y, levels);
  }
  if (text.lines_above() > 0)
    run.log(fmt::format("the matrix is taken to start at line {}", text.lines_above() + 1));
  return input;
}

/// Text in UTF-16 has zeros, but a mark in front.
bool is_text(const stage::Path& path) {
  const std::string start = read_text(File(path, O_RDONLY), 0, 4096);
  const auto is_control = [](unsigned char byte) {
    return byte < '\t' || (byte > '\r' && byte < 26);
  };
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
         std::ranges::none_of(start, is_control);
}

Input read_levels(const stage::Run& run, const Settings& settings) {
  if (settings.raw.rows || settings.raw.columns) return read_raw_scan(run, settings.raw);
  const stage::Path path = run.input();
  if (!is_regular_file(path)) return read_frame(run);
  if (format_of(path) != Format::raw && opener_for(path) != nullptr) {
    std::optional<Input> image = read_long_image(run);
    return image ? std::move(*image) : read_frame(run);
  }
  if (!is_text(path))
    throw Error(
        "{} is neither an image nor a text matrix. If it is bare samples, state its shape, as in "
        "--set raw.rows=180; from a spreadsheet or MATLAB, save it as CSV",
        path.native());
  return read_text_matrix(run, settings.full_scale);
}

}  // namespace

Input read_input(const stage::Run& run, const Settings& settings) {
  Input input = read_levels(run, settings);
  if (!settings.full_scale || input.unit) return input;
  if (*settings.full_scale < 1 || *settings.full_scale > (input.full_scale > 255 ? 65535 : 255))
    throw config::refusal("full_scale", fmt::to_string(*settings.full_scale),
                          "this scan's levels are whole numbers up to {}", input.full_scale);
  input.full_scale = static_cast<int>(std::lround(*settings.full_scale));
  return input;
}

}  // namespace camtrig::defectogram
