#pragma once

#include "processing/jobs/queue.hpp"
#include "proto/jobs.pb.h"

namespace camtrig::jobs {

/// Does what `request` asks, which may take as long as a stage's check.
v1::JobReply answer(Queue& queue, const v1::JobRequest& request);

}  // namespace camtrig::jobs
