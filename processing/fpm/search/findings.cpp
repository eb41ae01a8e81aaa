#include "processing/fpm/search/findings.hpp"

#include <numbers>

namespace camtrig::fpm {
namespace {

double defocus_of(const Model& model, const Optics& optics, const Settings& settings) {
  return settings.defocus_um.value_or(
      model.defocus_um - model.aberration.defocus() * optics.focal_depth_um() / std::numbers::pi);
}

const char* name_of(Orientation orientation) {
  return orientation_names.at(static_cast<int>(orientation));
}

const char* name_of(Wavefront wavefront) { return wavefront_names.at(static_cast<int>(wavefront)); }

void explain_board(const Model& model, const Settings& settings, std::vector<std::string>& notes) {
  if (!settings.led_orientation) {
    const auto twin = static_cast<Orientation>((static_cast<int>(model.orientation) + 4) % 8);
    notes.push_back(fmt::format(
        "{} The frames cannot show a half turn of the board, which flips the phase's sign: if that "
        "is wrong, set led_orientation = \"{}\".",
        model.orientation == Orientation::as_given
            ? "No other orientation of the LED board fits better, so your layout is kept."
            : fmt::format("The LED board is mirrored or turned: its orientation is \"{}\".",
                          name_of(model.orientation)),
        name_of(twin)));
  }
  if (!settings.led_offset_mm && model.offset_mm != Point{})
    notes.push_back(fmt::format("The LED board is offset by [{:.2f}, {:.2f}] mm.",
                                model.offset_mm.x, model.offset_mm.y));
  if (!settings.led_rotation_deg && model.rotation_deg != 0)
    notes.push_back(fmt::format("The LED board is rotated by {:.2f} degrees.", model.rotation_deg));
}

}  // namespace

config::Values describe(const Found& found, const Optics& optics, const Settings& settings) {
  const Model& model = found.model;
  return {{"wavelength_nm", optics.wavelength_um * 1e3},
          {"na", optics.na},
          {"led_height_mm", optics.height_mm},
          {"defocus_um", defocus_of(model, optics, settings)},
          {"led_orientation", name_of(model.orientation)},
          {"led_rotation_deg", model.rotation_deg},
          {"led_offset_mm", std::vector<config::Value>{model.offset_mm.x, model.offset_mm.y}},
          {"wavefront", model.has_bowl ? config::Value(name_of(model.wavefront)) : config::Value()},
          {"remove_stray_light", model.removes_stray_light},
          {"drop_half_lit", model.dropped != Dropped::none},
          {"precision", settings.precision == Precision::float64 ? "double" : "single"},
          {"contrast", found.contrast}};
}

void explain(const Found& found, const View& middle, const Settings& settings, Remarks& remarks) {
  const Model& model = found.model;
  const Optics& optics = middle.experiment().optics;
  std::vector<std::string>& notes = remarks.notes;
  if (!settings.defocus_um)
    notes.push_back(fmt::format("The defocus is {:.1f} µm.", defocus_of(model, optics, settings)));
  explain_board(model, settings, notes);
  if (model.removes_stray_light)
    notes.emplace_back("Stray light is taken off the dark-field frames.");
  if (const auto dropped = middle.glances().size() - middle.usable_shots(model).size(); dropped > 0)
    notes.push_back(
        fmt::format("Frames that are half lit, at the edge of the bright field, are left out: {} "
                    "in the middle.",
                    dropped));

  if (settings.wavefront) return;
  if (!model.has_bowl)
    notes.emplace_back(
        "The field is one tile, so the phase keeps any bowl from the LEDs' spherical "
        "waves: set wavefront = \"spherical\" to remove it.");
  else if (model.wavefront == Wavefront::converging)
    remarks.warnings.emplace_back(
        "The light seems to converge across the field. Unless a lens does that, the board's layout "
        "is off by a half turn and the phase's sign is flipped.");
  else
    notes.push_back(fmt::format("The light's wavefront is {}.", name_of(model.wavefront)));
}

}  // namespace camtrig::fpm
