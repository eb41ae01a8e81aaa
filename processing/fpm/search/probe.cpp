#include "processing/fpm/search/probe.hpp"

#include <algorithm>

namespace camtrig::fpm {

Model Probe::given() const {
  const auto offset = settings.led_offset_mm.value_or(std::vector<double>(2));
  return {.orientation = settings.led_orientation.value_or(Orientation::as_given),
          .rotation_deg = settings.led_rotation_deg.value_or(0),
          .offset_mm = {offset[0], offset[1]},
          .wavefront = settings.wavefront.value_or(Wavefront::spherical),
          .defocus_um = settings.defocus_um.value_or(0),
          .removes_stray_light = settings.remove_stray_light.value_or(true),
          .dropped = settings.drop_half_lit.value_or(true) ? Dropped::half_lit : Dropped::none,
          .pupil_step = settings.recover_pupil ? PupilStep::gauss_newton : PupilStep::none};
}

std::vector<int> Probe::innermost(std::vector<int> shots) const {
  shots.resize(std::min<int>(std::ssize(shots), std::clamp(2 * bright.bright_frames, 81, 300)));
  return shots;
}

std::vector<int> Probe::clear_of_rim(const View& seen, const Model& model) const {
  std::vector<int> shots = innermost(seen.all_shots(model));
  const auto is_risky = [&](int shot) {
    return seen.glances()[shot].is_half_lit || seen.is_near_rim(model, shot) ||
           std::abs(seen.sines(model, shot).length() / optics().na - 1) < 0.12;
  };
  shots.erase(std::remove_if(shots.begin() + 1, shots.end(), is_risky), shots.end());
  return shots;
}

std::vector<Knob> Probe::focus_knobs(double scale) const {
  if (settings.defocus_um) return {};
  return {{[](Model& model, double by) { model.defocus_um += by; },
           scale * optics().focal_depth_um() / 6}};
}

std::vector<Knob> Probe::astigmatism_knobs() const {
  if (!settings.recover_pupil) return {};
  return {{[](Model& model, double by) { model.aberration.add_astigmatism(0, by); }, 1},
          {[](Model& model, double by) { model.aberration.add_astigmatism(1, by); }, 1}};
}

std::vector<Knob> Probe::offset_knobs(double scale) const {
  if (settings.led_offset_mm) return {};
  const double step = scale * bright.radius_mm / 12;
  return {{[](Model& model, double by) { model.offset_mm.x += by; }, step},
          {[](Model& model, double by) { model.offset_mm.y += by; }, step}};
}

std::vector<Knob> Probe::rotation_knobs(double scale) const {
  if (settings.led_rotation_deg) return {};
  return {{[](Model& model, double by) { model.rotation_deg += by; }, 2 * scale}};
}

std::vector<Knob> Probe::board_knobs(double scale) const {
  return offset_knobs(scale) + rotation_knobs(scale);
}

}  // namespace camtrig::fpm
