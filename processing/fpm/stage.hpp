#pragma once

#include "processing/fpm/settings.hpp"
#include "processing/fpm/solver/engine.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::fpm {

inline constexpr auto summary =
    "Fourier ptychography: amplitude and phase at high resolution, from one frame for each LED";

class FpmStage : public stage::Stage {
 public:
  using MakeEngine = std::unique_ptr<Engine> (*)();

  explicit FpmStage(MakeEngine make_engine) : make_engine_(make_engine) {}

  void declare(const config::Section& section) override { settings_.declare(section); }
  std::vector<stage::Path> check(const stage::Path& output) const override;
  bool gains_from_gpu(const stage::Run& run) const override;
  void run(const stage::Run& run) override;
  std::optional<double> compare(const stage::Path& cpu, const stage::Path& gpu) const override;

 private:
  MakeEngine make_engine_;
  Settings settings_;
};

}  // namespace camtrig::fpm
