#pragma once

#include <optional>

#include "processing/fpm/model/model.hpp"
#include "processing/fpm/remarks.hpp"

// What cannot work throws UsageError. What is doubtful gets a warning.

namespace camtrig::fpm {

void check_units(std::optional<double> wavelength_nm, std::optional<double> na,
                 std::optional<double> pixel_um, std::optional<double> led_height_mm);

/// Whether the pixels sample what the objective passes, and a tile samples its pupil.
void check_sampling(const Optics& optics, Size tile);

/// Whether neighbouring LEDs' windows overlap enough, and all reach beyond one of them. Returns the
/// share of a window's area that it has in common with the next.
double check_overlap(const Optics& optics, const std::vector<Led>& leds, Remarks& remarks);

}  // namespace camtrig::fpm
