#pragma once

#include <memory>
#include <optional>
#include <string>

#include "capture/source.hpp"
#include "config/schema.hpp"
#include "pipeline/ring_shares.hpp"
#include "trigger/analyser.hpp"

namespace camtrig {

struct BackendSettings {
  enum class Choice : std::uint8_t { automatic, cpu, gpu };

  Choice choice = Choice::automatic;
  int streams = 4;
  std::optional<int> threads;
  std::optional<int> batch;

  void declare(const config::Section& section);
  bool operator==(const BackendSettings&) const = default;
};

/// The CPU or the GPU, as chosen for one camera.
class Backend {
 public:
  /// Throws Error if the GPU is demanded and there is none.
  Backend(const BackendSettings& settings, const SourceInfo& source);

  bool is_gpu() const { return is_gpu_; }
  const char* name() const { return is_gpu_ ? "gpu" : "cpu"; }
  /// For people: what was chosen and why.
  const std::string& description() const { return description_; }

  /// Before any analyser is made. The arena must outlive the back end, and that its analysers.
  void attach(const Arena& arena);
  /// The CPU takes over from one on the GPU if that fails.
  std::unique_ptr<Analyser> make_analyser(const Analysis& analysis, const RingShares& shares) const;
  /// Why the CPU stands in for a GPU that worked; empty if it does not. Any thread.
  std::string gpu_fault() const;

 private:
  void use_cpu(const std::string& because);

  BackendSettings settings_;
  bool live_;
  bool wants_gpu_ = false;
  bool is_gpu_ = false;
  std::string description_;
  const Arena* arena_ = nullptr;

  std::shared_ptr<void> pinning_;
};

}  // namespace camtrig
