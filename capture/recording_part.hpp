#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "capture/event.hpp"
#include "config/value_json.hpp"
#include "core/file.hpp"

namespace camtrig {

/// The files of a recording that is not yet final:
///
///     NAME.RANDOM.cine.part    the frames, locked for as long as this object lives
///     NAME.RANDOM.event.part   the sidecar as it stood at the trigger, for recovery
///     NAME.RANDOM.json.part    the final sidecar, just before it is renamed
///
/// They stay unless they are published or removed.
class RecordingPart {
 public:
  RecordingPart(const std::filesystem::path& dir, const Event& event);
  /// The part that `file` belongs to, if it is one of ours and no running program has it.
  static std::optional<RecordingPart> claim(const std::filesystem::path& file);

  const File& frames() const { return frames_; }
  /// False if the frames' file was removed, or its directory moved or unmounted.
  bool is_in_place() const;

  /// What its name tells.
  std::string camera() const;
  FrameNumber trigger() const;

  void write_opening(const Json& sidecar) const;
  std::optional<Json> read_opening() const;

  /// Gives the frames, which must be on the disk, the first final name that is free, with
  /// `sidecar` beside them. Returns that name once the disk has it.
  std::filesystem::path publish(Json sidecar) const;
  /// Ends a `publish` that was killed when only the sidecar had its final name.
  std::optional<std::filesystem::path> finish_publishing(const std::string& checksum) const;
  /// Leaves what cannot be removed.
  void remove() const;

 private:
  explicit RecordingPart(std::filesystem::path stem);

  std::filesystem::path part(const char* extension) const;
  std::filesystem::path final_name(int copy) const;
  void tidy_up() const;

  std::filesystem::path stem_;
  File frames_;
};

}  // namespace camtrig
