#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "daemon/control/event_index.hpp"
#include "proto/control.pb.h"

namespace camtrig::control {

/// The recordings on the disk, as clients see them. One thread at a time; it waits for the disk.
class Library {
 public:
  explicit Library(std::vector<std::filesystem::path> dirs)
      : dirs_(std::move(dirs)), index_(dirs_) {}

  /// Together with `unsaved`. Of all cameras if `camera` is empty.
  v1::EventList list(const v1::ListEvents& request, const std::string& camera,
                     const std::vector<v1::Event>& unsaved);
  v1::Chunk download(const v1::Download& request) const;
  v1::Picture read_frame(const v1::ReadFrame& request) const;
  /// Deletes the files that were made for the page to download, once they are older than `life`.
  void sweep_downloads(std::chrono::minutes life) const;

 private:
  /// A recording or a sidecar, by its bare name. Throws Refusal for any other file, and for a link.
  std::filesystem::path find(const std::string& name) const;
  std::filesystem::path find_download(const std::string& name) const;

  std::vector<std::filesystem::path> dirs_;
  EventIndex index_;
};

/// How many items a request for the `last` few gets.
std::size_t how_many(std::uint32_t last);

}  // namespace camtrig::control
