#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "pipeline/group.hpp"

namespace camtrig {

/// Takes a camera's summonses whenever it has no pipeline to, so that none goes unlisted.
class StandIn {
 public:
  StandIn(std::shared_ptr<Group> group, const std::string& camera)
      : group_(std::move(group)), inbox_(camera, true) {
    group_->enrol(inbox_);
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { group_->withdraw(inbox_); }

  /// Those since the last call.
  std::vector<Summons> take() {
    std::vector<Summons> missed;
    group_->collect(inbox_, missed);
    return missed;
  }

 private:
  std::shared_ptr<Group> group_;
  Group::Inbox inbox_;
};

}  // namespace camtrig
