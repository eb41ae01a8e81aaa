#pragma once

#include <optional>
#include <sstream>

#include "daemon/rig/rig.hpp"
#include "tests/aravis/fake_camera.hpp"
#include "tests/aravis/private_network.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {

using Words = std::vector<std::string>;
using testing::HasSubstr;

/// A camera that sends a frame only at `FakeCamera::trigger`.
inline const std::string triggered = "features={TriggerMode='On',TriggerSource='Software'}";

/// The daemon's rig, in this process, with cameras of 64x48 pixels at 100 fps.
class Station : public testing::Test {
 protected:
  static constexpr int width = 64;
  static constexpr int height = 48;

  Station();
  ~Station() override;

  /// Switches a camera on, or off and on again. It outlives the rig.
  const FakeCamera& plug_in(const FakeCamera::Painter& painter = {},
                            const std::string& address = "127.0.0.1");
  void unplug(const std::string& address) { cameras_.erase(address); }

  /// With one camera, at 127.0.0.1.
  void start(const Words& settings);
  void start_with_only(const Words& settings);
  void stop();

  Status status(int camera = 0) const { return rig_->cameras().at(camera).status(); }
  std::string log() const { return log_.str(); }

  /// Tends the rig until then. Throws Error after a minute.
  void await(const std::function<bool()>& condition);
  void await_log(const std::string& text);
  void await_start(const FakeCamera& camera);
  /// Triggers frames, never more than a few ahead of those that are accounted for.
  void play(const FakeCamera& camera, int frames);
  void await_frames(std::int64_t analysed_or_lost);

  TempDir dir;
  std::vector<Event> events;

 private:
  std::ostringstream log_;
  std::map<std::string, FakeCamera> cameras_;
  std::optional<Rig> rig_;
};

}  // namespace camtrig::test
