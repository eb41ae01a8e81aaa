#include "processing/jobs/job_row.hpp"

#include <algorithm>
#include <concepts>

#include "core/error.hpp"
#include "processing/jobs/words.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;
using Cell = Database::Cell;
using Words = std::vector<std::string>;

/// All but the id, which comes first.
void each_column(auto& job, auto visit) {
  visit("state", job.state);
  visit("stage", job.task.stage);
  visit("input", job.task.input);
  visit("output", job.task.output);
  visit("settings", job.task.settings);
  visit("backend", job.task.backend);
  visit("force", job.task.force);
  visit("reads", job.reads);
  visit("writes", job.writes);
  visit("wants_gpu", job.wants_gpu);
  visit("priority", job.priority);
  visit("time_limit", job.limits.seconds);
  visit("memory_limit", job.limits.bytes);
  visit("after", job.after);
  visit("chain", job.chain);
  visit("error", job.error);
  visit("note", job.note);
  visit("result", job.result);
  visit("progress", job.progress);
  visit("submitted", job.submitted);
  visit("started", job.started);
  visit("finished", job.finished);
  visit("attempts", job.attempts);
  visit("interruptions", job.interruptions);
  visit("runner", job.runner);
  visit("sees_cameras_card", job.sees_cameras_card);
  visit("cancelling", job.cancelling);
}

Cell to_cell(std::integral auto value) { return std::int64_t{value}; }
Cell to_cell(double value) { return value; }
Cell to_cell(const std::string& value) { return value; }
Cell to_cell(const fs::path& value) { return value.string(); }
Cell to_cell(const Words& value) { return join_words(value); }
Cell to_cell(State value) { return name_of(value); }
Cell to_cell(std::optional<RunnerKind> value) {
  return value ? Cell(runner_names.at(static_cast<int>(*value))) : Cell();
}

template <class Enum>
Enum named(const auto& names, const Cell& cell) {
  const auto found = std::ranges::find(names, std::get<std::string>(cell));
  if (found == names.end()) throw std::bad_variant_access();
  return static_cast<Enum>(found - names.begin());
}

void read(const Cell& cell, std::integral auto& into) { into = std::get<std::int64_t>(cell); }
void read(const Cell& cell, double& into) { into = std::get<double>(cell); }
void read(const Cell& cell, std::string& into) { into = std::get<std::string>(cell); }
void read(const Cell& cell, fs::path& into) { into = std::get<std::string>(cell); }
void read(const Cell& cell, Words& into) { into = split_words(std::get<std::string>(cell)); }
void read(const Cell& cell, State& into) { into = named<State>(state_names, cell); }
void read(const Cell& cell, std::optional<RunnerKind>& into) {
  if (cell != Cell()) into = named<RunnerKind>(runner_names, cell);
}

}  // namespace

std::string job_column_definitions() {
  constexpr std::array types{"TEXT", "INTEGER NOT NULL", "REAL NOT NULL", "TEXT NOT NULL"};
  std::string definitions = "id INTEGER PRIMARY KEY AUTOINCREMENT";
  const Job blank;
  each_column(blank, [&](const char* name, const auto& value) {
    definitions += fmt::format(", {} {}", name, types.at(to_cell(value).index()));
  });
  return definitions;
}

Database::Row row_from(const Job& job) {
  Database::Row row(1);
  if (job.id != 0) row[0] = job.id;
  each_column(job, [&](const char*, const auto& value) { row.push_back(to_cell(value)); });
  return row;
}

Job job_from(const Database::Row& row) {
  Job job{.id = std::get<std::int64_t>(row.at(0))};
  std::size_t column = 0;
  each_column(job, [&](const char* name, auto& value) {
    try {
      read(row.at(++column), value);
    } catch (const std::bad_variant_access&) {
      throw Error("the job queue is damaged: job {} has no valid {}", job.id, name);
    }
  });
  return job;
}

}  // namespace camtrig::jobs
