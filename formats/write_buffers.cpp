#include "formats/write_buffers.hpp"

namespace camtrig {

WriteBuffers::WriteBuffers()
    : memory_(buffer_count * buffer_bytes),
      thread_([this](const std::stop_token& stop) { write_until(stop); }) {}

std::span<std::byte> WriteBuffers::acquire() {
  if (last_write_.at(current_).valid()) last_write_.at(current_).wait();
  return current();
}

std::shared_future<void> WriteBuffers::submit(std::shared_ptr<const File> file,
                                              std::uint64_t offset, std::size_t bytes) {
  // The task lets go of the file when it runs: its result lives on, and must not keep it open.
  std::packaged_task<void()> task(
      [file = std::move(file), offset, data = current().first(bytes)]() mutable {
        std::exchange(file, nullptr)->write_at(offset, data);
      });
  std::shared_future<void> result = task.get_future().share();
  last_write_.at(current_) = result;
  current_ = (current_ + 1) % buffer_count;
  {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(task));
  }
  queued_.notify_one();
  return result;
}

std::span<std::byte> WriteBuffers::current() const {
  return memory_.bytes().subspan(current_ * buffer_bytes, buffer_bytes);
}

void WriteBuffers::write_until(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    std::packaged_task<void()> task = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace camtrig
