#pragma once

#include <vector>

#include "proto/jobs.pb.h"

namespace camtrig::cli {

void print_job(const v1::Job& job, bool as_json);
/// For people, a line each.
void print_jobs(const std::vector<v1::Job>& jobs, bool as_json);

}  // namespace camtrig::cli
