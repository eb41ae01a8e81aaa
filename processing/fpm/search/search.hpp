#pragma once

#include "processing/fpm/model/view.hpp"
#include "processing/fpm/remarks.hpp"
#include "processing/fpm/settings.hpp"

namespace camtrig::fpm {

struct Found {
  Model model;
  double contrast = 0;  ///< Of the tile that it was found in.
};

/// Finds from the frames what the settings leave open. `views` are those of Tiling::probes.
Found search(const std::vector<View>& views, const Settings& settings, Remarks& remarks,
             const OnProgress& progress);

}  // namespace camtrig::fpm
