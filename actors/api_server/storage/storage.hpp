#pragma once

#include <filesystem>

#include "core/model/object.hpp"

namespace oncue {

inline constexpr auto damage_advice =
    "it is left as it is, so start from a backup, or move every store.* file away to start empty";

struct StoredRow {
  std::string kind;
  Key key;
  /// JSON. Empty to delete the row.
  std::string text;
};

struct StoredState {
  /// The last resourceVersion given out, which may be that of a deletion.
  Version version{};
  std::vector<StoredRow> rows;
};

/// Where objects are kept between runs.
class Storage {
 public:
  virtual ~Storage() = default;

  /// Must be called before any `commit`. Throws BadInput if the store is damaged, or of an unknown format.
  virtual StoredState load() = 0;
  /// Returns once all of `changes` is durable. If it throws, none of them was made.
  virtual void commit(const StoredState& changes) = 0;
};

/// A store of an earlier format is migrated by its first commit. Throws BadInput.
std::shared_ptr<Storage> open_sqlite_storage(const std::filesystem::path& file);

/// Copies one consistent state, without stopping a server that uses it. The copy has the same format. Returns
/// the number of objects, or throws BadInput as `load` does.
std::int64_t copy_sqlite_storage(const std::filesystem::path& file, const std::filesystem::path& copy);

/// For tests and simulations.
class MemoryStorage : public Storage {
 public:
  StoredState load() override {
    StoredState state{version_};
    for (const auto& [subject, text] : rows_) state.rows.push_back({subject.first, subject.second, text});
    return state;
  }

  void commit(const StoredState& changes) override {
    version_ = changes.version;
    for (const auto& [kind, key, text] : changes.rows) {
      rows_[{kind, key}] = text;
      if (text.empty()) rows_.erase({kind, key});
    }
  }

 private:
  Version version_{};
  std::map<std::pair<std::string, Key>, std::string> rows_;
};

}  // namespace oncue
