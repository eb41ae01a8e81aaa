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
    if (pending_.size() > 1 << 16) flush();
  }

  /// Must follow the last `print`.
  void flush() {
    file_.write_at(written_, std::as_bytes(std::span(pending_.data(), pending_.size())));
    written_ += pending_.size();
    pending_.clear();
  }

 private:
  File file_;
  fmt::memory_buffer pending_;
  std::uint64_t written_ = 0;
};

}  // namespace camtrig::stage
