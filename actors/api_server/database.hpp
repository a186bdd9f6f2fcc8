#pragma once

#include <deque>
#include <functional>
#include <set>

#include "actors/api_server/storage/storage.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// One version of one object, held as JSON text for all HTTP clients and as a typed object for all controllers.
struct Stored {
  const Kind* kind = nullptr;
  Object object;
  std::string text;

  static Ref<Stored> make(const Kind& kind, const Json& document, Object object);
  const Metadata& metadata() const { return metadata_of(object); }
  Subject subject() const { return subject_of(object); }
  Json document() const { return parse_stored(text); }
};

/// One write of one object, from which a watch event is made.
struct Revision {
  /// Null for a creation.
  Ref<Stored> before;
  /// For a deletion: the object's last state, with the resourceVersion of the deletion.
  Ref<Stored> after;
  bool deleted = false;

  Version version() const { return after->metadata().resource_version; }
};

/// Every object, in memory, and each kind's recent revisions, like kube-apiserver's watch cache. It validates
/// nothing: `Registry` does.
class Database {
 public:
  using Table = std::map<Key, Ref<Stored>>;

  /// Throws BadInput if the storage holds something that it cannot read.
  explicit Database(std::shared_ptr<Storage> storage);

  Version version() const { return version_; }
  Version next_version() const { return Version{static_cast<std::uint64_t>(version_) + 1}; }
  /// The built-in kinds, and those that CustomResourceDefinitions have added.
  const std::vector<const Kind*>& kinds() const { return kinds_; }
  /// Null if it is not served.
  const Kind* kind_named(std::string_view name) const;
  /// The kind that a CustomResourceDefinition has added. Null for any other object.
  const Kind* kind_defined_by(const Stored& stored) const;
  /// Empty for a kind that is not served.
  const Table& table(std::string_view kind) const;
  Ref<Stored> find(const Subject& subject) const;
  /// The objects that name this UID as an owner.
  std::vector<Ref<Stored>> dependents(const std::string& uid) const;
  bool any_dependent(const std::string& uid, const std::function<bool(const Stored&)>& wanted) const;

  /// `after` must carry `next_version()`. It can be read at once, but must not reach a client or controller
  /// before `commit`, which may fail and undo it.
  void put(Ref<Stored> after, bool deleted);
  bool has_uncommitted() const { return !uncommitted_.empty(); }
  /// Makes every `put` since the last commit durable in one transaction, and returns the revisions. If that
  /// fails, undoes them and throws.
  std::vector<Revision> commit();

  /// The revisions of a kind after a version, oldest first. Nullopt if the history no longer reaches back that
  /// far.
  std::optional<std::vector<Revision>> history(const Kind& kind, Version after) const;

 private:
  struct KindTable {
    Table table;
    std::deque<Revision> history;
    std::size_t history_bytes = 0;
    /// `history` has every revision after this version.
    Version forgotten{};
    /// Set for a kind that a CustomResourceDefinition added. It outlives the definition, because `Stored`
    /// objects and watches may still point to it.
    Kind defined;
  };

  /// Gives a row its `qualified_kind`. The next commit stores that.
  void qualify(StoredRow& row);
  void replace(const Ref<Stored>& before, const Ref<Stored>& after);
  void define(const Stored& definition, bool served);
  void remember(const Revision& revision);

  std::shared_ptr<Storage> storage_;
  std::vector<const Kind*> kinds_;
  std::map<std::string_view, KindTable> tables_;
  std::map<std::string, std::set<Subject>> dependents_;
  std::vector<Revision> uncommitted_;
  std::vector<StoredRow> moved_rows_;
  Version version_{};
  Version committed_{};
};

inline std::string version_text(Version version) { return std::to_string(static_cast<std::uint64_t>(version)); }

}  // namespace oncue
