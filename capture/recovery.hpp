#pragma once

#include <string>

#include "capture/shelf.hpp"

namespace camtrig {

/// Turns the parts that no running program is writing into recordings, and tells the shelf what
/// became of each event. One that fails stays as it is. Returns why the last of those did, or "".
std::string recover_recordings(Shelf& shelf);

}  // namespace camtrig
