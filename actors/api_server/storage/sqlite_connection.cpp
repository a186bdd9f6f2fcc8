#include "actors/api_server/storage/sqlite_connection.hpp"

#include <fmt/core.h>

#include "actors/api_server/storage/storage.hpp"
#include "core/common/bad_input.hpp"

namespace oncue {

void refuse_as_damaged(const std::filesystem::path& file, const std::string& how) {
  throw BadInput(fmt::format("{}: the store is damaged ({}); {}", file.string(), how, damage_advice));
}

SqliteConnection::SqliteConnection(std::filesystem::path file, int flags) : file_(std::move(file)) {
  sqlite3* database = nullptr;
  const int result = sqlite3_open_v2(file_.c_str(), &database, flags, nullptr);
  database_.reset(database);
  check(result);
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_busy_timeout(database, 2000);
}

void SqliteConnection::checkpoint_on_close() {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

void SqliteConnection::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  const std::string message = sqlite3_errmsg(database_.get());
  // The statements are fixed, so a plain error means that a table is not as it was made.
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR)
    refuse_as_damaged(file_, message);
  const bool of_the_disk = result == SQLITE_FULL || result == SQLITE_IOERR;
  throw BadInput(
      fmt::format("{}: {}{}", file_.string(), message, of_the_disk ? "; make room on its disk" : ""));
}

void SqliteConnection::run(const std::string& statements) {
  check(sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

void SqliteConnection::roll_back() { sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

SqliteConnection::Statement SqliteConnection::prepare(const char* text) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), text, -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

void SqliteConnection::bind(const Statement& statement, std::initializer_list<std::string_view> texts) const {
  sqlite3_reset(statement.get());
  int position = 0;
  for (const auto text : texts)
    check(sqlite3_bind_text(statement.get(), ++position, text.data(), static_cast<int>(text.size()), nullptr));
}

void SqliteConnection::bind(const Statement& statement, int position, std::uint64_t number) const {
  check(sqlite3_bind_int64(statement.get(), position, static_cast<sqlite3_int64>(number)));
}

bool SqliteConnection::step(const Statement& statement) const {
  const int result = sqlite3_step(statement.get());
  check(result);
  return result == SQLITE_ROW;
}

std::int64_t SqliteConnection::number(const char* query) {
  const auto statement = prepare(query);
  return step(statement) ? sqlite3_column_int64(statement.get(), 0) : 0;
}

std::string SqliteConnection::text_at(const Statement& statement, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement.get(), column));
  if (!bytes) return "";
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement.get(), column))};
}

std::uint64_t SqliteConnection::number_at(const Statement& statement, int column) {
  return static_cast<std::uint64_t>(sqlite3_column_int64(statement.get(), column));
}

}  // namespace oncue
