#include <functional>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "actors/api_server/storage/checksum.hpp"
#include "actors/api_server/storage/sqlite_connection.hpp"
#include "actors/api_server/storage/storage.hpp"
#include "actors/api_server/storage/version_file.hpp"
#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;

/// Kept in SQLite's user_version. docs/architecture.md describes the formats.
constexpr std::int64_t format_version = 2;
constexpr std::int64_t format_without_checksums = 1;
constexpr std::int64_t application_id = 0x6F6E6371;
constexpr auto tables =
    "CREATE TABLE objects (kind TEXT, namespace TEXT, name TEXT, checksum INTEGER NOT NULL, body TEXT NOT NULL,"
    " UNIQUE (kind, namespace, name));"
    "CREATE TABLE progress (version INTEGER NOT NULL, checksum INTEGER NOT NULL)";

std::uint64_t row_checksum(const StoredRow& row) {
  return checksum_of({row.kind, row.key.namespace_, row.key.name, row.text});
}

/// `rows` is the sum of the rows' checksums. So a row that is missing, or has reverted to an earlier state,
/// changes the result.
std::uint64_t store_checksum(Version version, std::uint64_t rows) {
  return checksum_of({std::to_string(static_cast<std::uint64_t>(version)), std::to_string(rows)});
}

fs::path unless_empty(fs::path file) {
  // SQLite would delete the log of an empty file.
  if (std::error_code ignored; fs::file_size(file, ignored) == 0) refuse_as_damaged(file, "it is empty");
  return file;
}

/// Refuses what is not a sound SQLite file with the tables of a format that this release reads.
std::int64_t checked_format(SqliteConnection& store) {
  const auto& file = store.file();
  if (store.number("SELECT count(*) FROM sqlite_schema") == 0) refuse_as_damaged(file, "it is empty");
  if (store.number("PRAGMA application_id") != application_id)
    throw BadInput(fmt::format("{}: this is not an oncue store; use another --data folder", file.string()));
  const auto format = store.number("PRAGMA user_version");
  if (format > format_version) {
    throw BadInput(
        fmt::format("{}: the store has format {}, and this release reads formats up to {}; use a newer oncue",
                    file.string(), format, format_version));
  }
  const auto schema = store.prepare("SELECT group_concat(sql, ';') FROM sqlite_schema");
  const auto found = store.step(schema) ? SqliteConnection::text_at(schema, 0) : "";
  const bool as_made = format == format_without_checksums ? found.find("checksum") == std::string::npos
                                                          : format == format_version && found == tables;
  if (!as_made) refuse_as_damaged(file, fmt::format("its tables are not those of format {}", format));
  if (store.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)") == 0)
    refuse_as_damaged(file, "its pages do not agree");
  return format;
}

struct StoreSummary {
  std::int64_t format = format_version;
  Version version{};
  /// The sum of the rows' checksums.
  std::uint64_t rows = 0;
};

/// Hands each row to `take`, and throws BadInput unless they are exactly what was last committed.
StoreSummary read_checked(SqliteConnection& store, const std::function<void(StoredRow)>& take) {
  using Row = SqliteConnection;
  const auto& file = store.file();
  // Read the version file first. Read later, it could be ahead of the snapshot because a running server has
  // committed meanwhile, and the store would look damaged.
  const auto answered = VersionFile::read(file);
  // While this statement is open, all the others read the same commit.
  const auto snapshot = store.prepare("SELECT 1 FROM sqlite_schema");
  store.step(snapshot);

  StoreSummary summary{checked_format(store)};
  const bool has_checksums = summary.format != format_without_checksums;
  const auto progress = store.prepare("SELECT * FROM progress");
  if (!store.step(progress)) refuse_as_damaged(file, "it has lost its version");
  summary.version = Version{Row::number_at(progress, 0)};
  if (summary.version < answered) {
    throw BadInput(fmt::format(
        "{0}: the store is damaged (it ends at version {1}, but writes were answered up to version {2}, so "
        "{0}-wal is damaged or missing); it is left as it is, so start from a backup, or delete {3} to go on "
        "without those writes",
        file.string(), static_cast<std::uint64_t>(summary.version), static_cast<std::uint64_t>(answered),
        VersionFile::beside(file).string()));
  }
  const auto rows = store.prepare(has_checksums ? "SELECT kind, namespace, name, body, checksum FROM objects"
                                                : "SELECT kind, namespace, name, body FROM objects");
  while (store.step(rows)) {
    StoredRow row{Row::text_at(rows, 0), {Row::text_at(rows, 1), Row::text_at(rows, 2)}, Row::text_at(rows, 3)};
    const auto checksum = row_checksum(row);
    if (has_checksums && checksum != Row::number_at(rows, 4)) {
      refuse_as_damaged(
          file, fmt::format("{} {} cannot be read: it does not match its checksum", row.kind, row.key.text()));
    }
    summary.rows += checksum;
    take(std::move(row));
  }
  if (has_checksums && store_checksum(summary.version, summary.rows) != Row::number_at(progress, 1))
    refuse_as_damaged(file, "its objects are not those of its last write");
  return summary;
}

/// Builds the store under another name and renames it. So a store appears whole or not at all, and an empty
/// file means damage.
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
  // Remove what an earlier store left. Its log would be replayed into this one, and its version file would make
  // this one look damaged.
  for (const auto* ending : {"-wal", "-shm"}) fs::remove(file.string() + ending);
  fs::remove(VersionFile::beside(file));
  fs::rename(draft, file);
  const int folder = ::open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  ::fsync(folder);
  ::close(folder);
}

void make_tables(SqliteConnection& store) {
  store.run(fmt::format(
      "{}; INSERT INTO progress VALUES (0, {}); PRAGMA application_id = {}; PRAGMA user_version = {}", tables,
      static_cast<std::int64_t>(store_checksum({}, 0)), application_id, format_version));
}

void make_empty_store(const fs::path& file) {
  SqliteConnection store(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  store.run("BEGIN");
  make_tables(store);
  store.run("COMMIT");
}

/// It writes nothing before its first commit.
class SqliteStorage : public Storage {
 public:
  explicit SqliteStorage(const fs::path& file) : store_(unless_empty(file), SQLITE_OPEN_READWRITE) {}

  StoredState load() override {
    StoredState state;
    stored_ = read_checked(store_, [&](StoredRow row) { state.rows.push_back(std::move(row)); });
    state.version = stored_.version;
    return state;
  }

  void commit(const StoredState& changes) override {
    StoreSummary next{format_version, changes.version, stored_.rows};
    try {
      if (!version_file_) prepare_to_write();
      store_.run("BEGIN IMMEDIATE");
      if (stored_.format != format_version) migrate();
      for (const auto& row : changes.rows) next.rows += write(row);
      store_.run(fmt::format("UPDATE progress SET version = {}, checksum = {}; COMMIT",
                             static_cast<std::uint64_t>(next.version),
                             static_cast<std::int64_t>(store_checksum(next.version, next.rows))));
    } catch (const std::exception&) {
      statements_.reset();
      store_.roll_back();
      throw;
    }
    stored_ = next;
    version_file_->write(next.version);
  }

 private:
  struct Statements {
    SqliteConnection::Statement find;
    SqliteConnection::Statement put;
    SqliteConnection::Statement erase;
  };

  void prepare_to_write() {
    store_.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
    store_.checkpoint_on_close();
    version_file_.emplace(store_.file(), stored_.version);
  }

  /// Runs in the caller's transaction, so a kill leaves the store wholly in the old format or in the new.
  void migrate() {
    const auto rows = load().rows;
    store_.run("DROP TABLE objects; DROP TABLE progress");
    make_tables(store_);
    for (const auto& row : rows) write(row);
  }

  /// Writes or deletes the row. Returns the change in the sum of the rows' checksums.
  std::uint64_t write(const StoredRow& row) {
    if (!statements_) {
      statements_ = {
          store_.prepare("SELECT checksum FROM objects WHERE kind = ?1 AND namespace = ?2 AND name = ?3"),
          store_.prepare("INSERT INTO objects VALUES (?1, ?2, ?3, ?5, ?4) ON CONFLICT DO UPDATE SET checksum = "
                         "?5, body = ?4"),
          store_.prepare("DELETE FROM objects WHERE kind = ?1 AND namespace = ?2 AND name = ?3")};
    }
    const auto& [find, put, erase] = *statements_;
    std::uint64_t change = 0;
    store_.bind(find, {row.kind, row.key.namespace_, row.key.name});
    while (store_.step(find)) change -= SqliteConnection::number_at(find, 0);
    if (row.text.empty()) {
      store_.bind(erase, {row.kind, row.key.namespace_, row.key.name});
      store_.step(erase);
      return change;
    }
    const auto checksum = row_checksum(row);
    store_.bind(put, {row.kind, row.key.namespace_, row.key.name, row.text});
    store_.bind(put, 5, checksum);
    store_.step(put);
    return change + checksum;
  }

  /// Declared before `store_`, so that it is destroyed after the connection has checkpointed and removed the
  /// log.
  std::optional<VersionFile> version_file_;
  SqliteConnection store_;
  std::optional<Statements> statements_;
  StoreSummary stored_;
};

}  // namespace

std::shared_ptr<Storage> open_sqlite_storage(const fs::path& file) {
  if (!fs::exists(file) && fs::exists(VersionFile::beside(file)))
    refuse_as_damaged(file, "it is missing, though the files of its last run are there");
  if (!fs::exists(file)) make_store(file, make_empty_store);
  return std::make_shared<SqliteStorage>(file);
}

std::int64_t copy_sqlite_storage(const fs::path& file, const fs::path& copy) {
  std::int64_t objects = 0;
  make_store(copy, [&](const fs::path& draft) {
    SqliteConnection source(unless_empty(file), SQLITE_OPEN_READONLY);
    const auto format = read_checked(source, [](const StoredRow&) {}).format;
    const auto copying = source.prepare("VACUUM INTO ?1");
    source.bind(copying, {draft.native()});
    source.step(copying);
    SqliteConnection result(draft, SQLITE_OPEN_READWRITE);
    // This commit also forces the whole file to the disk.
    result.run(fmt::format("PRAGMA user_version = {}", format));
    objects = result.number("SELECT count(*) FROM objects");
  });
  return objects;
}

}  // namespace oncue
