#pragma once

#include "config/value.hpp"
#include "processing/fpm/output/stitcher.hpp"
#include "processing/fpm/remarks.hpp"

namespace camtrig::fpm {

/// What is known before the tiles are solved, as the text that `write_report` takes. `values` must
/// hold "contrast".
std::string findings_text(const config::Values& values, const Remarks& remarks);

struct Verdict {
  bool converged = false;
  std::string warning;  ///< If not, why.
};

/// `contrast` is the misfit of a result without any detail.
Verdict judge_convergence(const std::vector<double>& misfits, double contrast);

Verdict write_report(const std::filesystem::path& path, const Layout& layout,
                     const std::string& findings, const Fit& fit, const Seconds& seconds);

}  // namespace camtrig::fpm
