#include "processing/defectogram/settings.hpp"

#include <limits>

namespace camtrig::defectogram {

void Settings::declare(const config::Section& section) {
  section.add("mode", mode, config::choice<Mode>({"conservative", "four_pass"}),
              "`four_pass` is the published method, which erases some faint cracks.");
  section.add("full_scale", full_scale, config::number(1e-30, 1e30),
              "The strongest echo that the instrument can give. Default: what the samples' depth "
              "allows; for a text matrix the first of 1, 255, 511, 1023 and so on that fits.");
  section.add("passes", passes, config::flag(), "Also save each pass's result, as OUT_pass1 on.");
  section.add("mask", mask, config::flag(),
              "Also save OUT_mask.png, white where a sample is kept.");
  section.add("picture", picture, config::flag(),
              "Also save OUT_picture.png, before and after in colour.");
  section.add("echoes", echoes, config::flag(),
              "Also save OUT_echoes.csv, with each echo's place, length, slope and peak.");

  constexpr int most = std::numeric_limits<int>::max();
  const config::Section bytes = section.under("raw");
  bytes.add("rows", raw.rows, config::integer(1, most),
            "Samples in depth. With it or raw.columns, the input is read as bare samples.");
  bytes.add("columns", raw.columns, config::integer(1, most),
            "Samples along the rail. Default: as many as the file holds.");
  bytes.add("bits", raw.bits, config::integer(8, 16),
            "Of a raw sample. Above 8 it is a little-endian word.");
  bytes.add("order", raw.order, config::choice<Raw::Order>({"rows", "columns"}),
            "Whether the file goes row by row, or column by column as A-scans are taken.");
  bytes.add("header", raw.header, config::integer(0, most, "bytes"),
            "What to skip at the raw file's start.");
}

}  // namespace camtrig::defectogram
