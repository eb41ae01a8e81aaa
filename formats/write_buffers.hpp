#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "core/file.hpp"
#include "core/page_buffer.hpp"

namespace camtrig {

/// A few aligned staging buffers, and a thread that writes the filled ones in order while the
/// caller fills the next. Shared by all the writers of one thread. A buffer takes up memory from
/// its first use. The destructor waits for the writes that were started.
class WriteBuffers {
 public:
  WriteBuffers();

  /// The room to fill next, once its last write has ended.
  std::span<std::byte> acquire();

  /// Starts writing the first `bytes`, whole blocks, of the room last acquired. The result throws
  /// if that fails. Each write to a `file` must start where its last one ended, so that those
  /// which wait for the disk can be joined.
  std::shared_future<void> submit(std::shared_ptr<const File> file, std::uint64_t offset,
                                  std::size_t bytes);

 private:
  static constexpr std::size_t buffer_count = 4;
  static constexpr std::size_t buffer_bytes = std::size_t{4} << 20;

  struct Write {
    std::shared_ptr<const File> file;
    std::uint64_t offset;
    std::span<const std::byte> bytes;
    std::promise<void> outcome;
  };

  std::span<std::byte> room() const;
  void write_until(const std::stop_token& stop);

  PageBuffer memory_;
  std::array<std::shared_future<void>, buffer_count> last_write_;
  std::size_t current_ = 0;
  std::size_t used_ = 0;  ///< Of the current buffer.

  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<Write> queue_;
  std::jthread thread_;
};

}  // namespace camtrig
