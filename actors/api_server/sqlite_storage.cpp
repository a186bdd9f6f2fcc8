#include <fmt/core.h>
#include <sqlite3.h>

#include "actors/api_server/storage.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

/// Kept in SQLite's user_version. docs/architecture.md describes the format.
constexpr std::int64_t format_version = 1;
constexpr std::int64_t application_id = 0x6F6E6371;

class SqliteStorage : public Storage {
 public:
  explicit SqliteStorage(std::filesystem::path file) : file_(std::move(file)) {
    sqlite3* database = nullptr;
    const int result =
        sqlite3_open_v2(file_.c_str(), &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    database_.reset(database);
    check(result);
    const bool empty = number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!empty && number("PRAGMA application_id") != application_id) {
      throw BadInput(fmt::format("{}: this is not an oncue store; use another --data folder", file_.string()));
    }
    if (const auto found = number("PRAGMA user_version"); !empty && found != format_version) {
      throw BadInput(
          fmt::format("{}: the store has format {}, and this release reads format {}; use a newer oncue",
                      file_.string(), found, format_version));
    }
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 2000");
    if (empty) {
      run(
          fmt::format("BEGIN;"
                      "CREATE TABLE objects (kind TEXT, namespace TEXT, name TEXT, body TEXT NOT NULL,"
                      "                      UNIQUE (kind, namespace, name));"
                      "CREATE TABLE progress (version INTEGER NOT NULL); INSERT INTO progress VALUES (0);"
                      "PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                      application_id, format_version));
    }
    put_ = prepare("INSERT INTO objects VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET body = ?4");
    erase_ = prepare("DELETE FROM objects WHERE kind = ?1 AND namespace = ?2 AND name = ?3");
  }

  StoredState load() override {
    StoredState state{static_cast<Version>(number("SELECT version FROM progress"))};
    const auto rows = prepare("SELECT kind, namespace, name, body FROM objects");
    const auto column = [&](int index) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(rows.get(), index));
      return bytes ? std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(rows.get(), index))) : "";
    };
    while (step(rows)) state.rows.push_back({column(0), {column(1), column(2)}, column(3)});
    return state;
  }

  void commit(const StoredState& changes) override {
    try {
      run("BEGIN IMMEDIATE");
      for (const auto& row : changes.rows) write(row);
      run(fmt::format("UPDATE progress SET version = {}; COMMIT", static_cast<std::uint64_t>(changes.version)));
    } catch (const BadInput&) {
      sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype([](sqlite3_stmt* each) { sqlite3_finalize(each); })>;

  void check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
    throw BadInput(fmt::format("{}: {}", file_.string(), sqlite3_errmsg(database_.get())));
  }

  void run(const std::string& statements) {
    check(sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr));
  }

  Statement prepare(const char* text) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(database_.get(), text, -1, &statement, nullptr));
    return Statement(statement);
  }

  bool step(const Statement& statement) const {
    const int result = sqlite3_step(statement.get());
    check(result);
    return result == SQLITE_ROW;
  }

  std::int64_t number(const char* query) {
    const auto statement = prepare(query);
    return step(statement) ? sqlite3_column_int64(statement.get(), 0) : 0;
  }

  void write(const StoredRow& row) {
    const auto& statement = row.text.empty() ? erase_ : put_;
    sqlite3_reset(statement.get());
    int position = 0;
    for (const auto* text : {&row.kind, &row.key.namespace_, &row.key.name, &row.text}) {
      if (++position > sqlite3_bind_parameter_count(statement.get())) break;
      check(
          sqlite3_bind_text(statement.get(), position, text->data(), static_cast<int>(text->size()), nullptr));
    }
    step(statement);
  }

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
  Statement put_;
  Statement erase_;
};

}  // namespace

std::shared_ptr<Storage> open_sqlite_storage(const std::filesystem::path& file) {
  return std::make_shared<SqliteStorage>(file);
}

}  // namespace oncue
