#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "proto/control.pb.h"

namespace camtrig::control {

/// The recordings of some folders, in order of time. A folder is read again only once it has
/// changed, and a sidecar only when it is asked for, so the newest few of very many come quickly.
class EventIndex {
 public:
  explicit EventIndex(std::vector<std::filesystem::path> dirs) : dirs_(std::move(dirs)) {}

  using Filter = std::function<bool(const v1::Event&)>;

  struct Newest {
    std::vector<const v1::Event*> events;  ///< In no order, and valid until the next call.
    bool has_earlier = false;
  };
  /// At least the newest `count` that are wanted, and all that are as new as any of those. None
  /// that is wanted is later than `latest`, a time or the start of one, unless that is empty.
  Newest newest(std::size_t count, const std::string& latest, const Filter& is_wanted);

 private:
  struct Recording {
    std::string millisecond;
    std::string path;
  };

  bool may_have_changed();
  void read_dirs();
  /// Nothing for one that is not ours.
  const std::optional<v1::Event>& event_of(const std::string& path);

  std::vector<std::filesystem::path> dirs_;
  std::vector<std::filesystem::file_time_type> dir_times_;
  std::vector<Recording> recordings_;
  std::unordered_map<std::string, std::optional<v1::Event>> events_;  ///< By path.
};

/// Not a link to one.
bool is_plain_file(const std::filesystem::path& path);

}  // namespace camtrig::control
