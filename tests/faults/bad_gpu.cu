// Preloaded into the program under test. Once the file that FAIL_GPU_AT names exists, a kernel
// aborts, and so all of that program's later CUDA calls fail.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace {

__global__ void give_up() { __trap(); }

[[gnu::constructor]] void start() {
  const char* marker = std::getenv("FAIL_GPU_AT");
  if (marker == nullptr) return;
  std::thread([marker] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    while (access(marker, F_OK) != 0) usleep(1000);
    give_up<<<1, 1>>>();
    cudaDeviceSynchronize();
  }).detach();
}

}  // namespace
