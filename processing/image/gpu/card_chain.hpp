#pragma once

#include <map>
#include <span>

#include "gpu/runtime/owners.hpp"
#include "processing/image/engine.hpp"
#include "processing/image/gpu/kernels.hpp"

namespace camtrig::image {

/// A chain's kernels and the memory that they need, for frames that are on the card.
class CardChain {
 public:
  explicit CardChain(Work work) : work_(std::move(work)) {}

  /// Queues the chain for as many frames as there are `findings`, and waits only to fill those.
  /// It goes back and forth between the two buffers, and returns the one with the result.
  std::byte* run(std::byte* frames, std::byte* spare, std::span<Findings> findings,
                 cudaStream_t stream);

 private:
  /// Grows when asked for more, and then loses its contents.
  template <class T>
  class Scratch {
   public:
    T* of(std::size_t count) {
      if (count > size_) memory_ = gpu::make_device_array<T>(size_ = count + count / 8);
      return memory_.get();
    }

   private:
    gpu::DeviceArray<T> memory_;
    std::size_t size_ = 0;
  };

  void apply(const Gaussian& blur);
  void apply(const Box& box) const { kernels::box(pass_, box); }
  void apply(const Median& median) const { kernels::median(pass_, median); }
  void apply(const Weighted& sum) { kernels::weighted(pass_, sum, constants(sum.weights)); }
  void apply(const Gradient& /*gradient*/) const { kernels::gradient(pass_); }
  void apply(const Threshold& threshold) const { kernels::threshold(pass_, threshold.level); }
  void apply(const Otsu& /*otsu*/) { kernels::otsu(pass_, tables()); }
  void apply(const Adaptive& adaptive) const { kernels::adaptive(pass_, adaptive); }
  void apply(const Canny& canny);
  void apply(const Morph& morph) const { kernels::morph(pass_, morph); }
  void apply(const Equalise& /*equalise*/) { kernels::equalise(pass_, tables()); }
  void apply(const Correction& correction);
  void apply(const Components& components);
  void apply(const MinMax& /*search*/);

  std::size_t pixels() const { return std::size_t{1} * pass_.frames * pass_.width * pass_.height; }
  int* tables() { return tables_.of(findings_.size() * kernels::table_size(pass_.full_scale)); }
  /// The present operation's, which go to the card once.
  template <class T>
  const T* constants(const std::vector<T>& values);
  template <class T>
  std::vector<T> fetch(const T* on_card, std::size_t count) const;

  Work work_;
  std::map<const Operation*, gpu::DeviceArray<std::byte>> constants_;
  Scratch<int> tables_, labels_, marks_, count_;
  Scratch<Component> components_;
  Scratch<unsigned long long> keys_;

  const Operation* operation_ = nullptr;
  kernels::Pass pass_{};
  std::span<Findings> findings_;
};

}  // namespace camtrig::image
