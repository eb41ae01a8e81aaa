#include "gpu/runtime/owners.hpp"
#include "processing/defectogram/passes.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::defectogram {
namespace {

constexpr int block_threads = 64;

template <Step S, class Passes>
__global__ void __launch_bounds__(block_threads)
    do_step(const Passes passes, int width, int places) {
  const int place = blockIdx.x * block_threads + threadIdx.x;
  if (place < places) passes.template step<S>(place % width, place / width);
}

struct Kernels {
  static constexpr int lanes = 1;

  cudaStream_t stream;

  template <Step S, class Passes>
  void each(const Passes& passes, int width, int height) const {
    const int blocks = (width * height + block_threads - 1) / block_threads;
    do_step<S><<<blocks, block_threads, 0, stream>>>(passes, width, width * height);
    gpu::check(cudaGetLastError(), "start the filter");
  }
};

class GpuFilter : public Filter {
 public:
  explicit GpuFilter(const Piece& piece)
      : piece_(piece),
        host_input_(gpu::make_mapped_array<std::byte>(piece.bytes())),
        host_output_(gpu::make_mapped_array<std::byte>(piece.bytes())),
        input_(gpu::make_device_array<std::byte>(piece.padded_bytes())),
        output_(gpu::make_device_array<std::byte>(piece.padded_bytes())),
        limits_(gpu::make_device_array<std::byte>(Workspace::limit_bytes(piece))),
        words_(gpu::make_device_array<std::uint32_t>(CellPlanes::words_for(piece))) {
    // A kernel is loaded at its first launch, which is no part of the filter's time.
    launch(piece.pitch, passes_of(piece.mode));
    gpu::check(cudaStreamSynchronize(stream_.get()), "start the filter");
  }

  std::span<std::byte> input() override { return {host_input_.get(), piece_.bytes()}; }

  Result apply(int columns, int passes) override {
    const stage::Stopwatch watch;
    copy(host_input_.get(), input_.get());
    gpu::check(cudaEventRecord(start_.get(), stream_.get()), "read its clock");
    launch(columns, passes);
    gpu::check(cudaEventRecord(end_.get(), stream_.get()), "read its clock");
    copy(output_.get(), host_output_.get());
    gpu::check(cudaStreamSynchronize(stream_.get()), "filter the scan");
    const double seconds = watch.seconds();
    return {{host_output_.get(), piece_.bytes()}, gpu::seconds_between(start_, end_), seconds};
  }

 private:
  void launch(int columns, int passes) const {
    run_passes(Kernels{stream_.get()}, piece_,
               {input_.get(), output_.get(), limits_.get(), words_.get()}, columns, passes);
  }

  void copy(const std::byte* from, std::byte* to) const {
    gpu::check(cudaMemcpyAsync(to, from, piece_.bytes(), cudaMemcpyDefault, stream_.get()),
               "copy the scan");
  }

  Piece piece_;
  gpu::MappedArray<std::byte> host_input_;
  gpu::MappedArray<std::byte> host_output_;
  gpu::DeviceArray<std::byte> input_;
  gpu::DeviceArray<std::byte> output_;
  gpu::DeviceArray<std::byte> limits_;
  gpu::DeviceArray<std::uint32_t> words_;
  gpu::Stream stream_ = gpu::make_stream();
  gpu::Event start_ = gpu::make_event(cudaEventDefault);
  gpu::Event end_ = gpu::make_event(cudaEventDefault);
};

}  // namespace

std::unique_ptr<Filter> make_gpu_filter(const Piece& piece) {
  return std::make_unique<GpuFilter>(piece);
}

}  // namespace camtrig::defectogram
