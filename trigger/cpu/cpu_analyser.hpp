#pragma once

#include <memory>

#include "trigger/analyser.hpp"

namespace camtrig {

/// Works through a batch inside `submit`, on the caller's thread and up to `threads - 1` more.
/// The arena must outlive it.
std::unique_ptr<Analyser> make_cpu_analyser(const Arena& arena, const Analysis& analysis,
                                            int threads, int max_batch);

}  // namespace camtrig
