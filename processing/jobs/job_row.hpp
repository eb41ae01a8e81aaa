#pragma once

#include <string>

#include "processing/jobs/database.hpp"
#include "processing/jobs/job.hpp"

// A job as a row of the queue's table. Any change here is a new format version.

namespace camtrig::jobs {

std::string job_column_definitions();

/// An id of 0 becomes NULL, for which SQLite gives a new one.
Database::Row row_from(const Job& job);
Job job_from(const Database::Row& row);

}  // namespace camtrig::jobs
