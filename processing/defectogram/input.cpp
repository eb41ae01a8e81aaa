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

/// Whether they go 0, 1, 2 or 1, 2, 3 and on, for too long to be chance.
bool count_up(std::span<const double> values) {
  const auto is_no_step = [](double value, double next) { return next != value + 1; };
  return values.size() >= 8 && values[0] <= 1 &&
         std::ranges::adjacent_find(values, is_no_step) == values.end();
}

/// A text matrix's numbers, as doubles.
struct Numbers {
  Scan values;
  double peak = 0;
  bool are_whole = true;
};

Numbers read_numbers(const stage::Run& run) {
  TextMatrix text(run.input());
  std::vector<double> row;
  if (!text.next_row(row)) throw Error("{} holds no rows of numbers", run.input().native());
  if (text.lines_above() > 0)
    run.log(fmt::format("the matrix is taken to start at line {}", text.lines_above() + 1));
  const bool numbers_columns = count_up(row);

  Numbers numbers{
      Scan(run.scratch(), checked_shape(run.input(), 1, std::ssize(row), sizeof(double)))};
  std::vector<double> first_column;
  do {
    run.stop_if_cancelled();
    const int y = static_cast<int>(first_column.size());
    numbers.values.set_rows(checked_shape(run.input(), y + 1, std::ssize(row), 1).rows);
    numbers.values.write(0, y, std::as_bytes(std::span(row)));
    first_column.push_back(row[0]);
    numbers.peak = std::max(numbers.peak, std::ranges::max(row));
    numbers.are_whole =
        numbers.are_whole && numbers.peak <= 65535 &&
        std::ranges::all_of(row, [](double each) { return each == static_cast<int>(each); });
  } while (text.next_row(row));
  if (numbers_columns || count_up(first_column))
    run.warn(
        fmt::format("the first {} counts up, but is read as samples: if it holds row or column "
                    "numbers, save the matrix without them",
                    numbers_columns ? "row" : "column"));
  return numbers;
}

/// Whole numbers up to 65535 stay as they are. Others are spread over 16 bits.
Input read_text_matrix(const stage::Run& run, std::optional<double> full_scale) {
  Numbers numbers = read_numbers(run);
  double top = numbers.are_whole || numbers.peak > 1 ? 255 : 1;
  while (top < numbers.peak) top = 2 * top + 1;
  top = full_scale.value_or(top);

  const double largest = std::max(top, numbers.peak);
  const bool is_scaled = !numbers.are_whole || largest > 65535;
  const double unit = is_scaled ? largest / 65535 : 1;
  ScanShape shape = numbers.values.shape();
  shape.sample_bytes = is_scaled || largest > 255 ? 2 : 1;
  Input input{.scan = Scan(run.scratch(), shape),
              .full_scale = std::max(1, static_cast<int>(std::lround(top / unit))),
              .unit = unit};
  std::vector<double> row(shape.columns);
  std::vector<std::uint16_t> levels(shape.columns);
  for (int y = 0; y < shape.rows; ++y) {
    run.stop_if_cancelled();
    numbers.values.read(0, y, std::as_writable_bytes(std::span(row)));
    for (int x = 0; x < shape.columns; ++x)
      levels[x] = is_scaled ? std::lround(row[x] / unit) : static_cast<long>(row[x]);
    input.scan.write_levels(y, levels);
  }
  if (is_scaled) input.values = std::move(numbers.values);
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
  if (!settings.full_scale || input.values) return input;
  if (*settings.full_scale < 1 || *settings.full_scale > (input.full_scale > 255 ? 65535 : 255))
    throw config::refusal("full_scale", fmt::to_string(*settings.full_scale),
                          "this scan's levels are whole numbers up to {}", input.full_scale);
  input.full_scale = static_cast<int>(std::lround(*settings.full_scale));
  return input;
}

}  // namespace camtrig::defectogram
