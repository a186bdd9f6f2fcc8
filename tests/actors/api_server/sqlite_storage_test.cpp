#include <csignal>
#include <fstream>

#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include "actors/api_server/storage/checksum.hpp"
#include "actors/api_server/storage/storage.hpp"
#include "core/common/bad_input.hpp"

namespace oncue::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// In a child process: how many more writes SQLite may make. The next is cut short by a kill.
int writes_before_kill = 0;

ssize_t write_or_be_killed(int descriptor, const void* bytes, std::size_t size, off_t offset) {
  if (writes_before_kill-- > 0) return ::pwrite(descriptor, bytes, size, offset);
  if (::pwrite(descriptor, bytes, size / 2, offset) >= 0) std::raise(SIGKILL);
  return -1;
}

class SqliteStore : public testing::Test {
 public:
  /// File contents by name, without SQLite's -shm index, which holds no data.
  using Files = std::map<std::string, std::string>;

  fs::path folder = fs::temp_directory_path() / ("oncue-store-test-" + std::to_string(getpid()));
  fs::path file = folder / "store.db";

  SqliteStore() { restore({}); }
  ~SqliteStore() override { fs::remove_all(folder); }

  /// The commit with this number. Each adds a row and rewrites one. The third also deletes the first's row.
  static StoredState change(std::uint64_t number) {
    const auto text = std::to_string(number);
    StoredState changes{Version{number},
                        {{"Job", {"team", text}, std::string(number * 1000, 'x')}, {"Quota", {"", "q"}, text}}};
    if (number == 3) changes.rows.push_back({"Job", {"team", "1"}, ""});
    return changes;
  }

  static std::string text_of(StoredState state) {
    std::ranges::sort(state.rows, {}, &StoredRow::key);
    auto text = std::to_string(static_cast<std::uint64_t>(state.version));
    for (const auto& [kind, key, body] : state.rows)
      text.append(" ").append(kind).append(key.text()).append(body);
    return text;
  }

  static std::string state_after(std::uint64_t changes) {
    MemoryStorage storage;
    for (std::uint64_t number = 1; number <= changes; ++number) storage.commit(change(number));
    return text_of(storage.load());
  }

  std::shared_ptr<Storage> commit(std::uint64_t first, std::uint64_t last) const {
    auto storage = open_sqlite_storage(file);
    storage->load();
    for (auto number = first; number <= last; ++number) storage->commit(change(number));
    return storage;
  }

  Files files() const {
    Files found;
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.file_size() == 0 || entry.path().extension() == ".db-shm") continue;
      auto& bytes = found[entry.path().filename()] = std::string(entry.file_size(), 0);
      std::ifstream(entry.path(), std::ios::binary).read(bytes.data(), std::ssize(bytes));
    }
    return found;
  }

  void restore(const Files& files) const {
    fs::remove_all(folder);
    fs::create_directories(folder);
    for (const auto& [name, bytes] : files) std::ofstream(folder / name, std::ios::binary) << bytes;
  }

  /// What a kill leaves just after those commits.
  Files killed_after(std::uint64_t first, std::uint64_t last) const {
    const auto storage = commit(first, last);
    return files();
  }

  void run_sql(const std::string& statements, bool keep_log = false) const {
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, static_cast<int>(keep_log), nullptr);
    EXPECT_EQ(sqlite3_exec(database, statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  /// The state that a start finds, or why it is refused. A refusal must change nothing, and hold for a backup.
  std::string opened() const {
    const auto before = files();
    try {
      return text_of(open_sqlite_storage(file)->load());
    } catch (const BadInput& error) {
      EXPECT_THROW(copy_sqlite_storage(file, folder / "copy.db"), BadInput);
      EXPECT_TRUE(files() == before);
      return std::string("refused: ") + error.what();
    }
  }

  /// Makes one commit and closes the store, in a process that is killed at a write. False if it got to the end.
  bool killed_in_commit(std::uint64_t number, int writes) const {
    const pid_t child = fork();
    if (child == 0) {
      writes_before_kill = writes;
      auto* system = sqlite3_vfs_find(nullptr);
      for (const auto* call : {"pwrite", "pwrite64"})
        system->xSetSystemCall(system, call, reinterpret_cast<sqlite3_syscall_ptr>(write_or_be_killed));
      commit(number, number);
      std::_Exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(status == 0 || WTERMSIG(status) == SIGKILL);
    return status != 0;
  }

  /// The store must have `changes` commits. Wherever a kill interrupts the next commit, the store must reopen
  /// with or without it, and accept more.
  void expect_to_survive_every_kill(std::uint64_t changes) const {
    const auto before = files();
    std::set<std::string> outcomes;
    for (int writes = 0; restore(before), killed_in_commit(changes + 1, writes); ++writes) {
      outcomes.insert(opened());
      commit(changes + 1, changes + 2);
      ASSERT_EQ(opened(), state_after(changes + 2)) << "after " << writes << " writes";
    }
    EXPECT_THAT(outcomes, testing::ElementsAre(state_after(changes), state_after(changes + 1)));
  }

  /// Makes a format 1 store that has the first two commits.
  void make_format_1(bool keep_log) const {
    run_sql(
        "CREATE TABLE objects (kind TEXT, namespace TEXT, name TEXT, body TEXT NOT NULL,"
        " UNIQUE (kind, namespace, name)); CREATE TABLE progress (version INTEGER NOT NULL);"
        "PRAGMA application_id = 1869505393; PRAGMA user_version = 1; PRAGMA journal_mode = WAL;"
        "INSERT INTO progress VALUES (2); INSERT INTO objects VALUES ('Quota', '', 'q', '2'),"
        " ('Job', 'team', '1', printf('%.1000c', 'x')), ('Job', 'team', '2', printf('%.2000c', 'x'))",
        keep_log);
  }
};

TEST(Checksum, IsThatOfTheFormat) { EXPECT_EQ(checksum_of({"a", "", "bc"}), 0xc895f233615a763dU); }

TEST_F(SqliteStore, NoChangedBitInAnyFileIsBelieved) {
  commit(1, 2);
  const auto killed = killed_after(3, 5);
  const auto closed = files();
  for (const auto& [whole, name] :
       {std::pair(&closed, "store.db"), {&killed, "store.db-wal"}, {&killed, "store.version"}}) {
    const auto& bytes = whole->at(name);
    int refusals = 0;
    // Every byte of the headers, and a sample of the rest.
    for (std::size_t at = 0; at < bytes.size(); at += at < 120 ? 1 : 97) {
      auto damaged = *whole;
      damaged[name][at] = static_cast<char>(bytes[at] ^ (1 << (at % 8)));
      restore(damaged);
      const auto found = opened();
      refusals += static_cast<int>(found.starts_with("refused"));
      ASSERT_TRUE(found.starts_with("refused") || found == state_after(5)) << name << " at " << at;
    }
    EXPECT_GT(refusals, 0) << name;
  }
}

TEST_F(SqliteStore, ALogThatLacksAnAnsweredWriteIsRefused) {
  auto left = killed_after(1, 3);
  const auto log = left["store.db-wal"];
  for (const auto size : {log.size() - 1, log.size() / 2, std::size_t{32}, std::size_t{0}}) {
    left["store.db-wal"] = log.substr(0, size);
    restore(left);
    EXPECT_THAT(opened(), HasSubstr("writes were answered up to version 3"));
  }
  fs::remove(folder / "store.db-wal");
  EXPECT_THAT(opened(), HasSubstr("store.db-wal is damaged or missing"));
  fs::remove(folder / "store.version");
  EXPECT_EQ(opened(), state_after(0)) << "the loss can be accepted, as the error says";
}

TEST_F(SqliteStore, ALogWhoseStoreIsMissingIsRefusedAndKept) {
  auto left = killed_after(1, 3);
  left.erase("store.db");
  restore(left);
  EXPECT_THAT(opened(), HasSubstr("it is missing"));
  EXPECT_EQ(files(), left);
}

TEST_F(SqliteStore, ARowThatIsDroppedOrStaleIsRefused) {
  commit(1, 1);
  run_sql("VACUUM INTO '" + (folder / "early.db").string() + "'");
  commit(2, 3);
  const auto whole = files();
  const auto early = "ATTACH '" + (folder / "early.db").string() + "' AS early;";
  for (const auto* damage : {"DELETE FROM objects WHERE name = '2'", "UPDATE progress SET version = 2",
                             "REPLACE INTO objects SELECT * FROM early.objects WHERE name = 'q'",
                             "INSERT INTO objects SELECT * FROM early.objects WHERE name = '1'"}) {
    restore(whole);
    run_sql(early + damage);
    EXPECT_THAT(opened(), HasSubstr("its objects are not those of its last write")) << damage;
  }
}

TEST_F(SqliteStore, AChangedFormatNumberDoesNotTurnTheChecksOff) {
  commit(1, 1);
  run_sql("PRAGMA user_version = 1");
  EXPECT_THAT(opened(), HasSubstr("its tables are not those of format 1"));
}

TEST_F(SqliteStore, OneThatWasClosedIsOneFileAndCanBeReplacedByAnEarlierCopy) {
  commit(1, 1);
  const auto early = files();
  commit(2, 3);
  EXPECT_EQ(files().size(), 1);
  std::ofstream(file, std::ios::binary) << early.at("store.db");
  EXPECT_EQ(opened(), state_after(1));
}

TEST_F(SqliteStore, AWriteThatAKillCutShortIsNoDamage) {
  restore(killed_after(1, 2));
  expect_to_survive_every_kill(2);
}

TEST_F(SqliteStore, TheMigrationOfFormat1SurvivesAKillAtAnyWrite) {
  for (const bool with_log : {false, true}) {
    restore({});
    make_format_1(with_log);
    ASSERT_EQ(files().contains("store.db-wal"), with_log);
    expect_to_survive_every_kill(2);
    run_sql("UPDATE objects SET body = '9' WHERE name = 'q'");
    EXPECT_THAT(opened(), HasSubstr("Quota q cannot be read: it does not match its checksum"));
  }
}

TEST_F(SqliteStore, ABackupOfFormat1IsOneThatTheEarlierReleaseCanOpen) {
  make_format_1(true);
  const auto before = files();
  EXPECT_EQ(copy_sqlite_storage(file, folder / "copy.db"), 3);
  const auto copy = files().at("copy.db");
  fs::remove(folder / "copy.db");
  EXPECT_TRUE(files() == before);
  EXPECT_EQ(copy.at(63), 1) << "the last byte of user_version";
  restore({{"store.db", copy}});
  EXPECT_EQ(opened(), state_after(2));
}

}  // namespace
}  // namespace oncue::test
