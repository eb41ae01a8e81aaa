// What a build without CUDA says wherever a GPU is asked for.

#include "core/error.hpp"
#include "gpu/ceilings.hpp"
#include "gpu/gpu_analyser.hpp"

namespace camtrig::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Error("this camtrig was built without CUDA: install CUDA Toolkit 13 and build again");
}

}  // namespace

std::string card_name() { refuse(); }
std::shared_ptr<void> pin_arena(const Arena& /*arena*/) { refuse(); }
std::unique_ptr<FallibleAnalyser> make_analyser(const Arena& /*arena*/,
                                                const Analysis& /*analysis*/,
                                                const AnalyserOptions& /*options*/) {
  refuse();
}
double link_speed(const Arena& /*arena*/) { refuse(); }
double resident_speed(const Arena& /*arena*/, const Plan& /*plan*/) { refuse(); }
CubSpeed cub_speed(const Arena& /*arena*/, const FrameLayout& /*layout*/) { refuse(); }

}  // namespace camtrig::gpu
