// A stage to start from: writes the mean grey level of each frame to a table.

#include <fstream>

#include "core/pixel_loader.hpp"
#include "processing/sdk/stage.hpp"

namespace {

using namespace camtrig;

class Mean : public stage::Stage {
 public:
  void declare(const config::Section& section) override {
    section.add("dark", dark_, config::number(0, 65535, "grey levels"), "Taken off each mean.");
  }

  void run(const stage::Run& run) override {
    const auto reader = run.open(run.input());
    const ClipInfo& clip = reader->info();
    const int pixels = clip.layout.width * clip.layout.height;
    std::vector<std::byte> frame(clip.layout.bytes());
    std::ofstream table(run.output());
    table << "frame,mean\n";

    std::int64_t frames = 0;
    while (const auto stamp = reader->read(frame)) {
      double sum = 0;
      for (int i = 0; i < pixels; ++i)
        sum += clip.layout.bits > 8 ? load_pixel<Packing::word>(frame, i)
                                    : load_pixel<Packing::byte>(frame, i);
      table << stamp->number << ',' << sum / pixels - dark_ << '\n';
      ++frames;
      if (clip.frames) run.progress(static_cast<double>(frames) / *clip.frames);
    }
    if (!table.flush()) throw Error("cannot write {}: {}", run.output().native(), errno_text());
    run.report("frames", frames);
  }

 private:
  double dark_ = 0;
};

}  // namespace

CAMTRIG_STAGE("Writes each frame's mean grey level to a table", Mean())
