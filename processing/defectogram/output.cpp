#include "processing/defectogram/output.hpp"

#include <map>

#include "formats/extension.hpp"
#include "formats/png_writer.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/tiff_writer.hpp"
#include "processing/defectogram/raw_scan.hpp"
#include "processing/sdk/text_file.hpp"

namespace camtrig::defectogram {
namespace {

void write_text_matrix(const stage::Run& run, const Input& input, const Scan& scan,
                       const stage::Path& path, char separator) {
  stage::TextFile file(path);
  std::vector<double> values(input.values ? scan.shape().columns : 0);
  for (int y = 0; y < scan.shape().rows; ++y) {
    run.stop_if_cancelled();
    const std::vector<std::uint16_t> levels = scan.levels(y);
    if (input.values) input.values->read(0, y, std::as_writable_bytes(std::span(values)));
    for (std::size_t x = 0; x < levels.size(); ++x) {
      if (levels[x] == 0)
        file.put('0');
      else if (input.values)
        file.print("{}", values[x]);
      else
        file.print("{}", levels[x]);
      file.put(x + 1 < levels.size() ? separator : '\n');
    }
  }
  file.flush();
}

/// `row(y)` gives what follows the header.
void write_rows(const stage::Path& path, const std::string& header, const ScanShape& shape,
                auto row) {
  const File file(path, O_WRONLY | O_CREAT | O_EXCL);
  write_text(file, 0, header);
  for (int y = 0; y < shape.rows; ++y)
    file.write_at(header.size() + y * shape.row_bytes(), {row(y), shape.row_bytes()});
}

void write_pgm(const stage::Path& path, const ScanShape& shape, auto row) {
  const bool is_wide = shape.sample_bytes == 2;
  write_rows(path, fmt::format("P5\n{} {}\n{}\n", shape.columns, shape.rows, is_wide ? 65535 : 255),
             shape, [&](int y) {
               std::byte* bytes = row(y);
               for (std::size_t i = 0; is_wide && i < shape.row_bytes(); i += 2)
                 std::swap(bytes[i], bytes[i + 1]);
               return bytes;
             });
}

}  // namespace

std::optional<Format> format_of(const stage::Path& path) {
  using enum Format;
  static const std::map<std::string, Format> formats{
      {".png", png},  {".tif", tiff}, {".tiff", tiff}, {".pgm", pgm}, {".csv", csv},
      {".txt", text}, {".tsv", text}, {".raw", raw},   {".bin", raw}};
  const auto found = formats.find(extension_of(path));
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

void write_scan(const stage::Run& run, const Settings& settings, const Input& input,
                const Scan& scan, const stage::Path& path) {
  const ScanShape& shape = scan.shape();
  std::vector<std::byte> bytes(shape.row_bytes());
  const auto row = [&](int y) {
    run.stop_if_cancelled();
    scan.read(0, y, bytes);
    return bytes.data();
  };
  switch (format_of(path).value()) {
    case Format::png:
      return write_png_rows(path, shape.columns, shape.rows, 8 * shape.sample_bytes, 1, row);
    case Format::tiff: {
      TiffWriter tiff(path, {shape.columns, shape.rows, 8 * shape.sample_bytes});
      for (int y = 0; y < shape.rows; ++y) tiff.append({row(y), bytes.size()});
      return tiff.finish();
    }
    case Format::pgm: return write_pgm(path, shape, row);
    case Format::csv: return write_text_matrix(run, input, scan, path, ',');
    case Format::text: return write_text_matrix(run, input, scan, path, '\t');
    case Format::raw:
      if (settings.raw.order == Settings::Raw::Order::rows) return write_rows(path, "", shape, row);
      return write_by_columns(run, scan, path);
  }
}

void write_mask(const Scan& scan, const stage::Path& path) {
  std::vector<std::byte> mask(scan.shape().columns);
  write_png_rows(path, scan.shape().columns, scan.shape().rows, 8, 1, [&](int y) {
    std::ranges::transform(scan.levels(y), mask.begin(),
                           [](int level) { return level == 0 ? std::byte{0} : std::byte{255}; });
    return mask.data();
  });
}

}  // namespace camtrig::defectogram
