#pragma once

#include "processing/image/engine.hpp"
#include "processing/image/settings.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::image {

class ImageStage : public stage::Stage {
 public:
  static constexpr auto summary = "Runs a chain of image operations over an image or a recording";

  explicit ImageStage(EngineMaker make_engine) : make_engine_(make_engine) {}

  void declare(const config::Section& section) override { settings_.declare(section); }
  std::vector<stage::Path> check(const stage::Path& output) const override;
  bool gains_from_gpu(const stage::Run& run) const override;
  void run(const stage::Run& run) override;

 private:
  EngineMaker make_engine_;
  Settings settings_;
};

}  // namespace camtrig::image
