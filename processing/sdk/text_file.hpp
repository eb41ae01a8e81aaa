#pragma once

#include <fcntl.h>
#include <fmt/format.h>

#include "core/file.hpp"

namespace camtrig::stage {

/// A new file that is written from start to end. Every failure is an Error.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path)
      : file_(std::move(path), O_WRONLY | O_CREAT | O_EXCL) {}

  template <class... Args>
  void print(fmt::format_string<Args...> text, Args&&... args) {
    fmt::format_to(fmt::appender(pending_), text, std::forward<Args>(args)...);
    if (pending_.size() > most_pending) flush();
  }

  void put(char letter) {
    pending_.push_back(letter);
    if (pending_.size() > most_pending) flush();
  }

  /// Must follow the last text.
  void flush() {
    file_.write_at(written_, std::as_bytes(std::span(pending_.data(), pending_.size())));
    written_ += pending_.size();
    pending_.clear();
  }

 private:
  static constexpr std::size_t most_pending = 1 << 16;

  File file_;
  fmt::memory_buffer pending_;
  std::uint64_t written_ = 0;
};

}  // namespace camtrig::stage
