#include "processing/jobs/database.hpp"

#include <sqlite3.h>

#include "core/error.hpp"

namespace camtrig::jobs {
namespace {

int bind(sqlite3_stmt* statement, int index, const Database::Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell))
    return sqlite3_bind_int64(statement, index, *whole);
  if (const auto* real = std::get_if<double>(&cell))
    return sqlite3_bind_double(statement, index, *real);
  if (const auto* text = std::get_if<std::string>(&cell))
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  return sqlite3_bind_null(statement, index);
}

Database::Cell cell_at(sqlite3_stmt* statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return std::int64_t{sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    default:
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
  }
}

}  // namespace

Database::Database(std::filesystem::path file)
    : file_(std::move(file)), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open(file_.c_str(), &handle);
  handle_.reset(handle);
  check(status);
  sqlite3_busy_timeout(handle, 5000);
  // Then a write-ahead log needs no shared memory, which a network file system cannot be trusted
  // with. It must come before the first read.
  run("PRAGMA locking_mode = EXCLUSIVE");
  run("PRAGMA synchronous = FULL");
}

std::vector<Database::Row> Database::run(const std::string& sql, const Row& parameters) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int index = 0; const Cell& parameter : parameters)
    check(jobs::bind(statement, ++index, parameter));

  std::vector<Row> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column)
      row.push_back(cell_at(statement, column));
  }
  check(status);
  return rows;
}

std::int64_t Database::number(const std::string& sql, const Row& parameters) {
  return std::get<std::int64_t>(run(sql, parameters).at(0).at(0));
}

void Database::atomically(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // After some failures SQLite has rolled back by itself.
    if (sqlite3_get_autocommit(handle_.get()) == 0) run("ROLLBACK");
    throw;
  }
}

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE)
    throw Error("cannot use the job queue {}: {}", file_.native(), sqlite3_errmsg(handle_.get()));
}

}  // namespace camtrig::jobs
