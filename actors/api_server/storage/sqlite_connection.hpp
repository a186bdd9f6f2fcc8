#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <sqlite3.h>

namespace oncue {

/// Throws the BadInput for a damaged store.
[[noreturn]] void refuse_as_damaged(const std::filesystem::path& file, const std::string& how);

/// One connection to a SQLite file. An error is thrown as BadInput, which names the file.
class SqliteConnection {
 public:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  SqliteConnection(std::filesystem::path file, int flags);

  const std::filesystem::path& file() const { return file_; }
  /// From now on, closing checkpoints the write-ahead log into the file. Until then it does not, so that a
  /// store which is refused as damaged stays untouched.
  void checkpoint_on_close();

  void run(const std::string& statements);
  void roll_back();
  Statement prepare(const char* text);
  /// Resets the statement and binds `texts`, which must outlive its execution.
  void bind(const Statement& statement, std::initializer_list<std::string_view> texts) const;
  void bind(const Statement& statement, int position, std::uint64_t number) const;
  /// True if it has a row.
  bool step(const Statement& statement) const;
  std::int64_t number(const char* query);

  static std::string text_at(const Statement& statement, int column);
  static std::uint64_t number_at(const Statement& statement, int column);

 private:
  void check(int result) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

}  // namespace oncue
