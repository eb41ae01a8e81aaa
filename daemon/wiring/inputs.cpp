#include "daemon/wiring/inputs.hpp"

#include <spdlog/spdlog.h>

#include "capture/sidecar.hpp"
#include "daemon/wiring/open_setting.hpp"
#include "daemon/wiring/udp.hpp"

namespace camtrig::wiring {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How soon a thread sees that it is to stop.
constexpr auto patience = 100ms;

bool is_trigger(std::string_view bytes) {
  return bytes == "TRIGGER" || bytes == "TRIGGER\n" || bytes == "TRIGGER\r\n";
}

/// Counts what an input ignores, and keeps a flood from taking a core or filling the log.
class Ignored {
 public:
  void add(bool is_garbage) {
    ++(is_garbage ? garbage_ : too_soon_);
    if ((garbage_ + too_soon_) % 100 == 0) std::this_thread::sleep_for(5ms);
  }

  void tell(const std::string& camera, const char* input, bool is_last) {
    if (garbage_ + too_soon_ == 0 || (!is_last && Clock::now() < quiet_until_)) return;
    quiet_until_ = Clock::now() + 1s;
    spdlog::warn("{}: {} ignored {} within input.holdoff, and {} that did not say TRIGGER", camera,
                 input, std::exchange(too_soon_, 0), std::exchange(garbage_, 0));
  }

 private:
  std::int64_t garbage_ = 0;
  std::int64_t too_soon_ = 0;
  Clock::time_point quiet_until_;
};

}  // namespace

Inputs::Inputs(const CameraSettings& camera, std::shared_ptr<Group> group,
               std::function<void()> on_fault, const Gpio& gpio)
    : camera_(camera.name),
      holdoff_(camera.wiring.input.holdoff),
      group_(std::move(group)),
      on_fault_(std::move(on_fault)) {
  const InputSettings& settings = camera.wiring.input;
  if (settings.udp) {
    const auto socket = open_setting(
        camera.prefix() + "input.udp", *settings.udp,
        [](const std::string& address) { return std::make_shared<UdpReceiver>(address); });
    spdlog::info("{}: listening for TRIGGER on UDP {}", camera_, socket->address());
    start("input.udp", [socket]() -> std::optional<Knock> {
      const auto arrival = socket->receive(patience);
      if (!arrival) return std::nullopt;
      return Knock{arrival->time, "a datagram from " + arrival->sender, is_trigger(arrival->bytes)};
    });
  }
  if (settings.line)
    start("input.line",
          [line = open_setting(camera.prefix() + "input.line", *settings.line, gpio.input),
           what = "an edge on " + *settings.line]() -> std::optional<Knock> {
            const auto edge = line(patience);
            if (!edge) return std::nullopt;
            return Knock{*edge, what};
          });
}

void Inputs::start(const char* input, Wait wait) {
  threads_.emplace_back([this, input, wait = std::move(wait)](const std::stop_token& stop) {
    try {
      watch(input, wait, stop);
    } catch (const Error& error) {
      spdlog::error("{}: {} triggers no more until a restart: {}", camera_, input, error.what());
      for (; !stop.stop_requested(); std::this_thread::sleep_for(patience)) on_fault_();
    }
  });
}

void Inputs::watch(const char* input, const Wait& wait, const std::stop_token& stop) const {
  Ignored ignored;
  std::optional<UtcTime> last;
  for (; !stop.stop_requested(); ignored.tell(camera_, input, false)) {
    const std::optional<Knock> knock = wait();
    if (!knock) continue;
    // Either way, since the clock may have been set back.
    if (!knock->asks_for_trigger || (last && abs(knock->instant - *last) < holdoff_)) {
      ignored.add(!knock->asks_for_trigger);
      continue;
    }
    last = knock->instant;
    group_->report({camera_, *last, holdoff_, {{input, knock->what + " at " + utc_text(*last)}}});
  }
  ignored.tell(camera_, input, true);
}

}  // namespace camtrig::wiring
