#include "gpu/backups.hpp"

#include <utility>

namespace camtrig::gpu {
namespace {

constexpr const char* action = "back up a background";

std::vector<std::size_t> offsets_of(const Analysis& analysis) {
  std::vector<std::size_t> offsets{0};
  for (const Scorer& scorer : analysis.scorers)
    offsets.push_back(offsets.back() + scorer.background_bytes());
  return offsets;
}

}  // namespace

Backups::Backups(const Analysis& analysis)
    : offsets_(offsets_of(analysis)),
      staged_(make_device_array<std::byte>(offsets_.back())),
      arriving_(make_mapped_array<std::byte>(offsets_.back())),
      last_(make_mapped_array<std::byte>(offsets_.back())) {}

Backups::~Backups() { cudaStreamSynchronize(stream_.get()); }

void Backups::start(const std::vector<DeviceArray<std::byte>>& backgrounds, cudaStream_t stream) {
  for (std::size_t rule = 0; rule < backgrounds.size(); ++rule)
    check(cudaMemcpyAsync(staged_.get() + offsets_[rule], backgrounds[rule].get(),
                          offsets_[rule + 1] - offsets_[rule], cudaMemcpyDeviceToDevice, stream),
          action);
  check(cudaEventRecord(was_staged_.get(), stream), action);
  check(cudaStreamWaitEvent(stream_.get(), was_staged_.get()), action);
  check(cudaMemcpyAsync(arriving_.get(), staged_.get(), offsets_.back(), cudaMemcpyDeviceToHost,
                        stream_.get()),
        action);
  check(cudaEventRecord(has_arrived_.get(), stream_.get()), action);
}

bool Backups::finish() {
  const cudaError_t status = cudaEventQuery(has_arrived_.get());
  if (status == cudaErrorNotReady) return false;
  check(status, action);
  std::swap(arriving_, last_);
  return true;
}

Checkpoint Backups::last() const {
  Checkpoint saved;
  for (std::size_t rule = 0; rule + 1 < offsets_.size(); ++rule)
    saved.emplace_back(last_.get() + offsets_[rule], last_.get() + offsets_[rule + 1]);
  return saved;
}

}  // namespace camtrig::gpu
