#include "tests/fpm/lab.hpp"

#include "formats/tiff_file.hpp"

namespace camtrig::test {

FloatImage::FloatImage(const std::filesystem::path& path) {
  TiffFile file(path);
  size = {static_cast<int>(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
          static_cast<int>(file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH))};
  pixel_um = 1e4 / file.tag<float>(TIFFTAG_XRESOLUTION);
  values.resize(size.area());
  for (int y = 0; y < size.height; ++y)
    file.check(TIFFReadScanline(file.get(), &values[y * size.width], y, 0) == 1, "a row");
}

Result::Result(const std::filesystem::path& path)
    : folder(path), report(json::parse(read_file(path / "report.json"))) {
  const FloatImage amplitude(path / "amplitude.tif");
  const FloatImage phase(path / "phase.tif");
  picture = {amplitude.size};
  for (std::size_t i = 0; i < picture.values.size(); ++i)
    picture.values[i] = std::polar(amplitude.values[i], phase.values.at(i));
}

Errors errors_of(const Picture& result, const Picture& truth, const Where& where) {
  if (result.size != truth.size)
    throw Error("the result is {}x{}", result.size.width, result.size.height);
  Wave shared;
  for (std::size_t i = 0; i < truth.values.size(); ++i)
    shared += truth.values[i] * std::conj(result.values[i]);
  Errors sums;
  double mean = 0;
  int count = 0;
  for (int i = 0; i < truth.size.area(); ++i) {
    if (!where(i % truth.size.width, i / truth.size.width)) continue;
    const Wave value = result.values[i] * shared / std::abs(shared);
    sums.amplitude += std::pow(std::abs(value) - std::abs(truth.values[i]), 2);
    sums.phase += std::pow(std::arg(value / truth.values[i]), 2);
    sums.both += std::norm(value - truth.values[i]);
    mean += std::abs(truth.values[i]);
    ++count;
  }
  return {std::sqrt(sums.amplitude * count) / mean, std::sqrt(sums.phase / count),
          std::sqrt(sums.both * count) / mean};
}

Lab::Lab(const Microscope& microscope, Picture sample)
    : truth(std::move(sample)), frames(microscope.photograph(truth)) {
  microscope.save(frames, dir.path());
}

Words Lab::command(const Words& settings, const std::string& out) const {
  return camtrig(Words{"run", "fpm", input, "--out", dir / out, "--backend", backend} + options,
                 settings);
}

Result Lab::solve(const Words& settings) {
  const std::string out = fmt::format("result{}", runs_++);
  const Outcome outcome = run(command(settings, out));
  if (outcome.status != 0) throw Error("camtrig failed: {}", outcome.err);
  return Result(dir / out);
}

}  // namespace camtrig::test
