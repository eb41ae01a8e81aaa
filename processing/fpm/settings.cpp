#include "processing/fpm/settings.hpp"

#include "config/value_json.hpp"
#include "processing/fpm/model/plausibility.hpp"

namespace camtrig::fpm {
namespace {

/// Also takes "auto", which leaves the setting without a value.
template <class T>
void add_automatic(const config::Section& section, const std::string& key, std::optional<T>& target,
                   const config::Codec<T>& codec, const std::string& help) {
  using Maybe = std::optional<T>;
  const config::Codec<Maybe> or_auto{
      codec.accepts + ", or \"auto\"",
      [codec](const config::Entry& entry) -> std::optional<Maybe> {
        const auto* word = std::get_if<std::string>(&entry.value);
        if (word != nullptr && *word == "auto") return std::make_optional<Maybe>();
        if (const Maybe read = codec.read(entry)) return std::make_optional(read);
        return std::nullopt;
      },
      [codec](const Maybe& held) { return held ? codec.write(*held) : config::Value("auto"); }};
  section.add(key, target, or_auto, help);
}

config::Codec<Precision> precision_codec() {
  auto codec = config::choice<Precision>({"single", "double"});
  codec.read = [read = codec.read](const config::Entry& entry) {
    const auto* word = std::get_if<std::string>(&entry.value);
    return word != nullptr && *word == "float" ? Precision::float32 : read(entry);
  };
  return codec;
}

template <class Enum, class Names>
config::Codec<Enum> choice_of(const Names& names) {
  return config::choice<Enum>({names.begin(), names.end()});
}

}  // namespace

void Settings::declare(const config::Section& section) {
  using config::integer;
  using config::number;
  // These four are wide, so that a value in another unit is refused as that.
  section.add("wavelength_nm", wavelength_nm, number(0, 1e9, "nm"), "The LEDs' wavelength.");
  section.add("na", na, number(0, 1e9), "The objective's numerical aperture.");
  section.add("pixel_um", pixel_um, number(0, 1e9, "µm"),
              "A pixel's size at the sample: the camera's, divided by the magnification.");
  section.add("led_height_mm", led_height_mm, number(0, 1e9, "mm"),
              "From the LED board to the sample.");

  section.add("leds", leds, config::path(),
              "A table with the columns x_mm and y_mm, and if you like frame and exposure.");
  section.add("led_pitch_mm", led_pitch_mm, number(1e-9, 1e9, "mm"),
              "Instead of a table: from one LED of a grid to the next.");
  section.add("led_count", led_count, integer(2, max_leds, "LEDs"), "In one row of the grid.");
  section.add("led_rows", led_rows, integer(2, max_leds), "Of the grid. Default: led_count.");
  section.add("led_order", led_order, config::choice<LedOrder>({"raster", "snake", "spiral"}),
              "In which the grid is lit. Rows start at the top left, a spiral in the middle.");

  section.add("dark", dark, number(0, 1e9, "grey levels"), "What the camera reads without light.");
  section.add("skip", skip, integer(0, INT32_MAX / 4, "frames"),
              "Before the first LED. The frame after them counts as frame 0.");
  section.add("skip_last", skip_last, integer(0, INT32_MAX / 4, "frames"), "After the last LED.");
  section.add("exclude", exclude,
              config::list(integer(0, INT32_MAX / 4), "a list of frame numbers"),
              "Frames to leave out, such as those of dead LEDs.");
  section.add("crop", crop, config::region(), "The part of the frames to use. Default: all.");

  add_automatic(section, "defocus_um", defocus_um, number(-1e4, 1e4, "µm"),
                "The sample's distance from focus.");
  add_automatic(section, "led_orientation", led_orientation,
                choice_of<Orientation>(orientation_names),
                "What turns the LEDs' positions into the picture's axes, x right and y down.");
  add_automatic(section, "led_rotation_deg", led_rotation_deg, number(-180, 180, "degrees"),
                "A further turn of the board, from x towards y.");
  add_automatic(section, "led_offset_mm", led_offset_mm,
                config::list(number(-1e3, 1e3), "[x, y] in mm", 2),
                "Where the board's origin lies from the middle of the frame, once turned.");
  add_automatic(section, "wavefront", wavefront, choice_of<Wavefront>(wavefront_names),
                "How the light's angle changes across the field. Unless it is plane, the bowl "
                "that it leaves in the phase is removed.");
  add_automatic(section, "remove_stray_light", remove_stray_light, config::flag(),
                "Takes each dark-field frame's floor off it.");
  add_automatic(section, "drop_half_lit", drop_half_lit, config::flag(),
                "Leaves out the frames in which the edge of the bright field crosses a tile.");

  section.add("passes", passes, integer(1, 10000), "Through all frames.");
  section.add("recover_pupil", recover_pupil, config::flag(), "Learns the aberrations.");
  section.add("precision", precision, precision_codec(), "Of the solver's arithmetic.");
  section.add("upsample", upsample, integer(1, max_upsample),
              "Result pixels along one pixel of a frame. Default: as many as the LEDs resolve.");
  section.add("tile", tile, integer(16, 2048, "pixels"),
              "A tile's side. Default: 128, or the whole field if that is within 256x256.");
  section.add("overlap", overlap, integer(0, 1024, "pixels"),
              "The least that neighbouring tiles share. Default: a quarter of a tile.");
  section.add("memory_mb", memory_mb, integer(16, INT32_MAX, "MB"),
              "For frames and tiles; frames that do not fit wait on the output's disk. Default: "
              "half of what is free.");
  section.add("part", part, integer(0, 99999),
              "Solves only this share of the tiles, counted from 0, into a file NAME.fpm. Run the "
              "stage on a folder of those to stitch them.");
  section.add("parts", parts, integer(1, 100000), "How many shares there are.");
}

void Settings::check() const {
  check_units(wavelength_nm, na, pixel_um, led_height_mm);
  if (leds && (led_pitch_mm || led_count))
    throw UsageError("give either leds, or led_pitch_mm and led_count, but not both");
  if (led_pitch_mm.has_value() != led_count.has_value())
    throw UsageError("a grid of LEDs needs both led_pitch_mm and led_count");
  if (led_rows && led_order == LedOrder::spiral && led_rows != led_count)
    throw config::refusal("led_rows", std::to_string(*led_rows), "a spiral needs a square grid");
  if (part ? *part >= parts : parts > 1)
    throw config::refusal("parts", std::to_string(parts), "part must be from 0 to {}", parts - 1);
}

std::string Settings::common_text() const {
  Settings common = *this;
  common.leds = {};  // Each machine may have the table in another place.
  common.memory_mb = {};
  common.part = {};
  config::Schema schema;
  common.declare(config::Section(schema));
  std::string text;
  for (const auto& [key, value] : config::values_of(schema)) text += config::to_text(value) + '\n';
  return text;
}

}  // namespace camtrig::fpm
