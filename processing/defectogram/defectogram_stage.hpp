#pragma once

#include "processing/defectogram/settings.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::defectogram {

class DefectogramStage : public stage::Stage {
 public:
  static constexpr auto summary =
      "Clears the noise from an ultrasonic B-scan of a rail; not validated for rail safety";

  explicit DefectogramStage(FilterMaker make_filter) : make_filter_(make_filter) {}

  void declare(const config::Section& section) override { settings_.declare(section); }
  std::vector<stage::Path> check(const stage::Path& output) const override;
  bool gains_from_gpu(const stage::Run& run) const override;
  void run(const stage::Run& run) override;

 private:
  FilterMaker make_filter_;
  Settings settings_;
};

}  // namespace camtrig::defectogram
