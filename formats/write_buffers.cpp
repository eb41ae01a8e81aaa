#include "formats/write_buffers.hpp"

namespace camtrig {

WriteBuffers::WriteBuffers()
    : memory_(buffer_count * buffer_bytes),
      thread_([this](const std::stop_token& stop) { write_until(stop); }) {}

std::span<std::byte> WriteBuffers::acquire() {
  if (used_ == 0 && last_write_.at(current_).valid()) last_write_.at(current_).wait();
  return room();
}

std::shared_future<void> WriteBuffers::submit(std::shared_ptr<const File> file,
                                              std::uint64_t offset, std::size_t bytes) {
  std::shared_future<void>& result = last_write_.at(current_);
  {
    const std::scoped_lock lock(mutex_);
    if (used_ > 0 && !queue_.empty() && queue_.back().file == file) {
      std::span<const std::byte>& waiting = queue_.back().bytes;
      waiting = {waiting.data(), waiting.size() + bytes};
    } else {
      queue_.push_back({std::move(file), offset, room().first(bytes)});
      result = queue_.back().outcome.get_future();
    }
  }
  queued_.notify_one();
  used_ = (used_ + bytes) % buffer_bytes;
  if (used_ == 0) current_ = (current_ + 1) % buffer_count;
  return result;
}

std::span<std::byte> WriteBuffers::room() const {
  return memory_.bytes().subspan(current_ * buffer_bytes + used_, buffer_bytes - used_);
}

void WriteBuffers::write_until(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!queued_.wait(lock, stop, [this] { return !queue_.empty(); })) return;
    Write write = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    try {
      write.file->write_at(write.offset, write.bytes);
      write.outcome.set_value();
    } catch (...) {
      write.outcome.set_exception(std::current_exception());
    }
  }
}

}  // namespace camtrig
