#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;

namespace camtrig::jobs {

/// An SQLite file that no other program can use meanwhile, for one thread at a time. Every failure
/// is an Error that names it.
class Database {
 public:
  using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;
  using Row = std::vector<Cell>;

  /// Creates the file if it is not there.
  explicit Database(std::filesystem::path file);

  /// Runs one statement, with `parameters` for its question marks.
  std::vector<Row> run(const std::string& sql, const Row& parameters = {});
  /// The first cell of what a statement returns.
  std::int64_t number(const std::string& sql, const Row& parameters = {});
  /// All that `work` changes is on the disk when this returns, and none of it if this throws.
  void atomically(const std::function<void()>& work);

 private:
  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace camtrig::jobs
