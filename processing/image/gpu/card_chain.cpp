#include "processing/image/gpu/card_chain.hpp"

#include "processing/image/gaussian_taps.hpp"

namespace camtrig::image {

template <class T>
const T* CardChain::constants(const std::vector<T>& values) {
  gpu::DeviceArray<std::byte>& kept = constants_[operation_];
  if (!kept) {
    const std::size_t bytes = values.size() * sizeof(T);
    kept = gpu::make_device_array<std::byte>(bytes);
    gpu::check(cudaMemcpyAsync(kept.get(), values.data(), bytes, cudaMemcpyDefault, pass_.stream),
               "copy a filter");
  }
  return reinterpret_cast<const T*>(kept.get());
}

template <class T>
std::vector<T> CardChain::fetch(const T* on_card, std::size_t count) const {
  std::vector<T> values(count);
  gpu::check(
      cudaMemcpyAsync(values.data(), on_card, count * sizeof(T), cudaMemcpyDefault, pass_.stream),
      "copy a table");
  gpu::check(cudaStreamSynchronize(pass_.stream), "make a table");
  return values;
}

std::byte* CardChain::run(std::byte* frames, std::byte* spare, std::span<Findings> findings,
                          cudaStream_t stream) {
  const FrameLayout& layout = work_.layout;
  findings_ = findings;
  for (const Operation& operation : work_.chain) {
    operation_ = &operation;
    pass_ = {frames,
             spare,
             layout.width,
             layout.height,
             static_cast<int>(findings.size()),
             static_cast<int>(layout.full_scale()),
             stream};
    std::visit([this](const auto& each) { this->apply(each); }, operation);
    if (!std::holds_alternative<MinMax>(operation)) std::swap(frames, spare);
  }
  return frames;
}

void CardChain::apply(const Gaussian& blur) {
  kernels::gaussian(pass_, blur.size,
                    constants(gaussian_taps(blur, work_.layout.bits > 8 ? 16 : 8)));
}

void CardChain::apply(const Canny& canny) {
  kernels::canny(pass_, canny, labels_.of(pixels()), marks_.of(pixels()));
}

void CardChain::apply(const Correction& correction) {
  kernels::correct(pass_, constants(correction.levels), correction.is_gain);
}

void CardChain::apply(const Components& components) {
  int* labels = labels_.of(pixels());
  int* marks = marks_.of(pixels());
  kernels::label_components(pass_, labels, marks, count_.of(1));
  const int count = fetch(count_.of(1), 1)[0];
  kernels::measure_components(pass_, labels, marks, components.least_area, components_.of(count));

  std::vector<Component> found = fetch(components_.of(count), count);
  std::erase_if(found, [&](const Component& each) { return each.area < components.least_area; });
  std::ranges::sort(found, {}, &Component::first);
  const int frame_pixels = pass_.width * pass_.height;
  for (const Component& each : found)
    findings_[each.first / frame_pixels].components.emplace_back(each).first %= frame_pixels;
}

void CardChain::apply(const MinMax& /*search*/) {
  const std::size_t count = 2 * findings_.size();
  kernels::find_extremes(pass_, keys_.of(count));
  const auto keys = fetch(keys_.of(count), count);
  const auto level = [&](std::size_t i) { return static_cast<int>(keys[i] >> 32); };
  const auto place = [&](std::size_t i) { return static_cast<int>(keys[i] & UINT32_MAX); };
  for (std::size_t i = 0; i < count; i += 2)
    findings_[i / 2].extremes = {level(i), place(i), 65535 - level(i + 1), place(i + 1)};
}

}  // namespace camtrig::image
