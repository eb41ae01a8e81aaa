#pragma once

#include <string>
#include <vector>

namespace camtrig::aravis {

struct Listing {
  std::string id;
  std::string serial;
  std::string address;  ///< An IP address, for a GigE camera.
  std::string protocol;
};

/// The cameras on USB that this user may open, and those that answer a broadcast on each network.
/// Takes a second.
std::vector<Listing> discover();

}  // namespace camtrig::aravis
