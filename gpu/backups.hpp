#pragma once

#include <vector>

#include "gpu/runtime/owners.hpp"
#include "trigger/analyser.hpp"

namespace camtrig::gpu {

/// Copies of the backgrounds in host memory, which outlive a failure of the card. Learning waits
/// only for a copy on the card; the way over the link has a stream of its own.
class Backups {
 public:
  explicit Backups(const Analysis& analysis);
  Backups(const Backups&) = delete;
  Backups& operator=(const Backups&) = delete;
  ~Backups();

  /// Takes them as they are once `stream` has done what it has been given.
  void start(const std::vector<DeviceArray<std::byte>>& backgrounds, cudaStream_t stream);
  /// Whether that copy has arrived, and so is now the `last`.
  bool finish();
  Checkpoint last() const;

 private:
  std::vector<std::size_t> offsets_;  ///< Of each rule's block, and of their end.
  DeviceArray<std::byte> staged_;
  MappedArray<std::byte> arriving_;
  MappedArray<std::byte> last_;
  Stream stream_ = make_stream();
  Event was_staged_ = make_event();
  Event has_arrived_ = make_event();
};

}  // namespace camtrig::gpu
