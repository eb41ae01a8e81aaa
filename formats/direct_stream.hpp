#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <memory>
#include <span>
#include <vector>

#include "core/file.hpp"
#include "formats/write_buffers.hpp"

namespace camtrig {

/// Appends bytes to a file in whole blocks, past the page cache where the file system allows it.
/// Writes end in the background; once one has failed, every later call throws its Error.
class DirectStream {
 public:
  static constexpr std::size_t block_bytes = 4096;

  /// `path` exists. What it holds before `offset` stays.
  DirectStream(const std::filesystem::path& path, std::uint64_t offset);

  /// Takes one of the `buffers`, if the stream holds none, and keeps it until `release`.
  void write(std::span<const std::byte> bytes, WriteBuffers& buffers);

  /// Starts writing all whole blocks and leaves `buffers` to other streams.
  void release(WriteBuffers& buffers);

  /// After `release`: writes the last partial block and waits for all writes.
  void finish();
  /// The same, but the stream can go on, and the page cache is not taken for the disk.
  void flush();

 private:
  void acquire(WriteBuffers& buffers);

  std::shared_ptr<const File> file_;
  bool is_direct_;
  std::uint64_t offset_;         ///< Of the first byte that no write was started for.
  std::span<std::byte> buffer_;  ///< Empty while none is held.
  std::size_t filled_ = 0;
  std::vector<std::byte> tail_;  ///< The partial block, while no buffer is held.
  std::deque<std::shared_future<void>> writes_;
};

}  // namespace camtrig
