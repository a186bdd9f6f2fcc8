#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "actors/api_server/storage.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;

/// Kept in SQLite's user_version. docs/architecture.md describes the format.
constexpr std::int64_t format_version = 1;
constexpr std::int64_t application_id = 0x6F6E6371;

class Connection {
 public:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  Connection(fs::path file, int flags) : file_(std::move(file)) {
    sqlite3* database = nullptr;
    const int result = sqlite3_open_v2(file_.c_str(), &database, flags, nullptr);
    database_.reset(database);
    check(result);
    may_tidy_up(false);
    sqlite3_busy_timeout(database, 2000);
  }

  /// Whether closing may fold the log into the file. A store that is refused must stay as it is.
  void may_tidy_up(bool may) {
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, static_cast<int>(!may), nullptr);
  }

  /// That it is a whole store, of a format that this release reads.
  void vet() {
    if (number("SELECT count(*) FROM sqlite_schema") == 0) refuse_as_damaged("it is empty");
    if (number("PRAGMA application_id") != application_id)
      throw BadInput(fmt::format("{}: this is not an oncue store; use another --data folder", file_.string()));
    if (const auto found = number("PRAGMA user_version"); found != format_version) {
      throw BadInput(
          fmt::format("{}: the store has format {}, and this release reads format {}; use a newer oncue",
                      file_.string(), found, format_version));
    }
    if (number("SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)") == 0)
      refuse_as_damaged("its pages do not agree");
  }

  void roll_back() { sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

  void check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
    const std::string message = sqlite3_errmsg(database_.get());
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) refuse_as_damaged(message);
    const bool of_the_disk = result == SQLITE_FULL || result == SQLITE_IOERR;
    throw BadInput(
        fmt::format("{}: {}{}", file_.string(), message, of_the_disk ? "; make room on its disk" : ""));
  }

  void run(const std::string& statements) {
    check(sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr));
  }

  Statement prepare(const char* text) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(database_.get(), text, -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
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

 private:
  [[noreturn]] void refuse_as_damaged(const std::string& how) const {
    throw BadInput(fmt::format("{}: the store is damaged ({}); {}", file_.string(), how, damage_advice));
  }

  fs::path file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

/// A store appears whole or not at all, so one that is empty has been damaged.
template <class Fill>
void make_store(const fs::path& file, Fill fill) {
  const auto draft = file.string() + ".new";
  const auto remove_draft = [&] {
    for (const auto* ending : {"", "-journal"}) fs::remove(draft + ending);
  };
  remove_draft();
  try {
    fill(draft);
  } catch (const BadInput&) {
    remove_draft();
    throw;
  }
  // The log of a store that was removed must not be played into this one.
  for (const auto* ending : {"-wal", "-shm"}) fs::remove(file.string() + ending);
  fs::rename(draft, file);
  const int folder = ::open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  ::fsync(folder);
  ::close(folder);
}

void make_empty_store(const fs::path& file) {
  Connection(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
      .run(fmt::format("BEGIN;"
                       "CREATE TABLE objects (kind TEXT, namespace TEXT, name TEXT, body TEXT NOT NULL,"
                       "                      UNIQUE (kind, namespace, name));"
                       "CREATE TABLE progress (version INTEGER NOT NULL); INSERT INTO progress VALUES (0);"
                       "PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                       application_id, format_version));
}

/// It writes nothing before its first commit.
class SqliteStorage : public Storage {
 public:
  explicit SqliteStorage(const fs::path& file) : store_(file, SQLITE_OPEN_READWRITE) { store_.vet(); }

  StoredState load() override {
    StoredState state{static_cast<Version>(store_.number("SELECT version FROM progress"))};
    const auto rows = store_.prepare("SELECT kind, namespace, name, body FROM objects");
    const auto column = [&](int index) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(rows.get(), index));
      return bytes ? std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(rows.get(), index))) : "";
    };
    while (store_.step(rows)) state.rows.push_back({column(0), {column(1), column(2)}, column(3)});
    return state;
  }

  void commit(const StoredState& changes) override {
    try {
      if (!erase_) prepare_to_write();
      store_.run("BEGIN IMMEDIATE");
      for (const auto& row : changes.rows) write(row);
      store_.run(
          fmt::format("UPDATE progress SET version = {}; COMMIT", static_cast<std::uint64_t>(changes.version)));
    } catch (const BadInput&) {
      store_.roll_back();
      throw;
    }
  }

 private:
  void prepare_to_write() {
    store_.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
    store_.may_tidy_up(true);
    put_ = store_.prepare("INSERT INTO objects VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET body = ?4");
    erase_ = store_.prepare("DELETE FROM objects WHERE kind = ?1 AND namespace = ?2 AND name = ?3");
  }

  void write(const StoredRow& row) {
    const auto& statement = row.text.empty() ? erase_ : put_;
    sqlite3_reset(statement.get());
    int position = 0;
    for (const auto* text : {&row.kind, &row.key.namespace_, &row.key.name, &row.text}) {
      if (++position > sqlite3_bind_parameter_count(statement.get())) break;
      store_.check(
          sqlite3_bind_text(statement.get(), position, text->data(), static_cast<int>(text->size()), nullptr));
    }
    store_.step(statement);
  }

  Connection store_;
  Connection::Statement put_{nullptr, sqlite3_finalize};
  Connection::Statement erase_{nullptr, sqlite3_finalize};
};

}  // namespace

std::shared_ptr<Storage> open_sqlite_storage(const fs::path& file) {
  if (!fs::exists(file)) make_store(file, make_empty_store);
  return std::make_shared<SqliteStorage>(file);
}

std::int64_t copy_sqlite_storage(const fs::path& file, const fs::path& copy) {
  std::int64_t objects = 0;
  make_store(copy, [&](const fs::path& draft) {
    Connection source(file, SQLITE_OPEN_READONLY);
    source.vet();
    const auto copying = source.prepare("VACUUM INTO ?1");
    source.check(sqlite3_bind_text(copying.get(), 1, draft.c_str(), -1, nullptr));
    source.step(copying);
    Connection result(draft, SQLITE_OPEN_READWRITE);
    // This commit also forces the whole file to the disk.
    result.run(fmt::format("PRAGMA user_version = {}", format_version));
    objects = result.number("SELECT count(*) FROM objects");
  });
  return objects;
}

}  // namespace oncue
