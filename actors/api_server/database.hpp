#pragma once

#include <deque>
#include <set>

#include "actors/api_server/storage.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// One version of one object: printed once for all HTTP clients, and typed once for all controllers.
struct Stored {
  const Kind* kind = nullptr;
  Object object;
  std::string text;
  /// What field selectors can name.
  Labels fields;

  static Ref<Stored> make(const Kind& kind, const Json& document, Object object);
  const Metadata& metadata() const { return metadata_of(object); }
  Subject subject() const { return {kind->name, metadata().key()}; }
  Json document() const { return Json::parse(text); }
};

struct Revision {
  /// Null for a creation.
  Ref<Stored> before;
  /// For a deletion: its last state, with the version of the deletion.
  Ref<Stored> after;
  bool deleted = false;

  Version version() const { return after->metadata().resource_version; }
};

/// Every object, in memory, and the recent revisions of each kind. It knows no rules.
class Database {
 public:
  using Table = std::map<Key, Ref<Stored>>;

  /// Throws BadInput if the storage holds something that it cannot read.
  explicit Database(std::shared_ptr<Storage> storage);

  Version version() const { return version_; }
  Version next_version() const { return Version{static_cast<std::uint64_t>(version_) + 1}; }
  const Table& table(std::string_view kind) const { return shelves_.at(kind).table; }
  Ref<Stored> find(const Subject& subject) const;
  /// The objects that name this UID as an owner.
  std::vector<Ref<Stored>> dependents(const std::string& uid) const;

  /// `after` must carry `next_version()`. It can be read at once, but must not be shown before `commit`.
  void put(Ref<Stored> after, bool deleted);
  bool has_uncommitted() const { return !uncommitted_.empty(); }
  /// Makes all that was put durable in one transaction, and returns it. If that fails, undoes it and throws.
  std::vector<Revision> commit();

  /// The revisions of a kind after a version, oldest first. Empty if some have been forgotten.
  std::optional<std::vector<Revision>> history(const Kind& kind, Version after) const;

 private:
  struct Shelf {
    Table table;
    std::deque<Revision> history;
    std::size_t history_bytes = 0;
    /// The history is whole from just after this.
    Version forgotten{};
  };

  void replace(const Ref<Stored>& before, const Ref<Stored>& after);
  void remember(const Revision& revision);

  std::shared_ptr<Storage> storage_;
  std::map<std::string_view, Shelf> shelves_;
  std::map<std::string, std::set<Subject>> dependents_;
  std::vector<Revision> uncommitted_;
  Version version_{};
  Version committed_{};
};

inline std::string version_text(Version version) { return std::to_string(static_cast<std::uint64_t>(version)); }

}  // namespace oncue
