#include "processing/fpm/output/report.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config/value_json.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig::fpm {

std::string findings_text(const config::Values& values, const Remarks& remarks) {
  Json findings = config::as_json(values);
  findings["notes"] = remarks.notes;
  findings["warnings"] = remarks.warnings;
  return json_text(findings);
}

Verdict judge_convergence(const std::vector<double>& misfits, double contrast) {
  const double last = misfits.back();
  const auto failure = [&](const std::string& why) {
    return Verdict{false,
                   fmt::format("The run did not converge: the misfit is {:.3f}{}", last, why)};
  };
  constexpr double good_enough = 0.02;
  if (last < good_enough && last < 0.25 * contrast) return {true};
  if (misfits.size() < 5 || last < 0.97 * misfits[misfits.size() - 2])
    return failure(" and may still fall. Use more passes.");
  if (last > std::min(0.25, 0.6 * contrast))
    return failure(fmt::format(
        ", and a picture without any detail would have {:.3f}. Check the LEDs' order, positions "
        "and exposures, dark, and the optics; or give defocus_um and led_rotation_deg if you know "
        "them.",
        contrast));
  return {true};
}

Verdict write_report(const std::filesystem::path& path, const Layout& layout,
                     const std::string& findings, const Fit& fit, const Seconds& seconds) {
  const Json found = Json::parse(findings);
  const Verdict verdict = judge_convergence(fit.misfits, found.at("contrast"));
  const Tiling& tiling = layout.tiling;
  Json report = {{"format_version", 1},
                 {"converged", verdict.converged},
                 {"misfit", fit.misfits.back()},
                 {"misfits", fit.misfits},
                 {"passes", layout.passes},
                 {"solver_seconds", seconds.solver},
                 {"with_transfers_seconds", seconds.with_transfers},
                 {"reading_seconds", seconds.reading},
                 {"search_seconds", seconds.search},
                 {"width", layout.field().width},
                 {"height", layout.field().height},
                 {"result_pixel_um", layout.pixel_um},
                 {"upsample", layout.upsample},
                 {"tiles", tiling.count()},
                 {"tile_grid", {tiling.columns(), tiling.rows()}},
                 {"tile_size", {tiling.tile.width, tiling.tile.height}},
                 {"overlap", tiling.count() > 1 ? tiling.overlap : 0},
                 {"half_lit_frames_dropped", fit.dropped_frames}};
  report.update(found);
  if (!verdict.converged) report["warnings"].push_back(verdict.warning);
  write_text(File(path, O_WRONLY | O_CREAT | O_EXCL), 0, json_text(report, 2) + '\n');
  return verdict;
}

}  // namespace camtrig::fpm
