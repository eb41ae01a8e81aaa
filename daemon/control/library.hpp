#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "proto/control.pb.h"

namespace camtrig::control {

/// The recordings on the disk, as clients see them. One thread at a time; it waits for the disk.
class Library {
 public:
  explicit Library(std::vector<std::filesystem::path> dirs) : dirs_(std::move(dirs)) {}

  /// Together with `unsaved`. Of all cameras if `camera` is empty.
  v1::EventList list(const v1::ListEvents& request, const std::string& camera,
                     const std::vector<v1::Event>& unsaved);
  v1::Chunk download(const v1::Download& request) const;
  v1::Picture read_frame(const v1::ReadFrame& request) const;

  /// A recording or a sidecar, by its bare name. Throws Refusal for any other file, and for a link.
  std::filesystem::path find(const std::string& name) const;

 private:
  void refresh();
  std::filesystem::path find_export(const std::string& name) const;

  std::vector<std::filesystem::path> dirs_;
  /// By recording. Nothing for one that is not ours.
  std::map<std::filesystem::path, std::optional<v1::Event>> known_;
};

/// How many items a request for the `last` few gets.
std::size_t how_many(std::uint32_t last);

}  // namespace camtrig::control
