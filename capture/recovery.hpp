#pragma once

#include "capture/shelf.hpp"

namespace camtrig {

/// Turns the parts that no running program is writing into recordings, and tells the shelf what
/// became of each. One that fails is left for the next time.
void recover_recordings(Shelf& shelf);

}  // namespace camtrig
