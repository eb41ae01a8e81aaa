#include "processing/defectogram/output.hpp"

#include <map>

#include "formats/extension.hpp"
#include "formats/png_writer.hpp"
#include "formats/tiff_writer.hpp"
#include "processing/defectogram/raw_scan.hpp"
#include "processing/defectogram/text_matrix.hpp"
#include "processing/sdk/text_file.hpp"

namespace camtrig::defectogram {
namespace {

void write_text_matrix(const stage::Run& run, const Input& input, const Scan& scan,
                       const stage::Path& path, char separator) {
  stage::TextFile file(path);
  std::optional<TextMatrix> original;
  if (input.unit) original.emplace(run.input());
  std::vector<double> values;
  for (int y = 0; y < scan.shape().rows; ++y) {
    run.stop_if_cancelled();
    const std::vector<std::uint16_t> levels = scan.levels(y);
    if (original) original->next_row(values);
    for (std::size_t x = 0; x < levels.size(); ++x) {
      const char end = x + 1 < levels.size() ? separator : '\n';
      if (original && levels[x] != 0)
        file.print("{}{}", values.at(x), end);
      else
        file.print("{}{}", levels[x], end);
    }
  }
  file.flush();
}

void write_pgm(const ScanShape& shape, auto row, const stage::Path& path) {
  stage::TextFile file(path);
  file.print("P5\n{} {}\n{}\n", shape.columns, shape.rows, shape.sample_bytes == 1 ? 255 : 65535);
  for (int y = 0; y < shape.rows; ++y) {
    std::string bytes(reinterpret_cast<const char*>(row(y)), shape.row_bytes());
    for (std::size_t i = 0; shape.sample_bytes == 2 && i < bytes.size(); i += 2)
      std::swap(bytes[i], bytes[i + 1]);
    file.print("{}", bytes);
  }
  file.flush();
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
    case Format::pgm: return write_pgm(shape, row, path);
    case Format::csv: return write_text_matrix(run, input, scan, path, ',');
    case Format::text: return write_text_matrix(run, input, scan, path, '\t');
    case Format::raw: return write_raw_scan(run, scan, path, settings.raw.order);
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
