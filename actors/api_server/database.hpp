#pragma once

#include <deque>
#include <functional>
#include <set>

#include "actors/api_server/storage/storage.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// One version of one object: printed once for all HTTP clients, and typed once for all controllers.
struct Stored {
  const Kind* kind = nullptr;
  Object object;
  std::string text;

  static Ref<Stored> make(const Kind& kind, const Json& document, Object object);
  const Metadata& metadata() const { return metadata_of(object); }
  Subject subject() const { return subject_of(object); }
  Json document() const { return parse_stored(text); }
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
  /// Those of its own, and those that definitions have added.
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
    /// Of a kind that a definition has added. It outlasts that, for the sake of what points to it.
    Kind defined;
  };

  void replace(const Ref<Stored>& before, const Ref<Stored>& after);
  void define(const Stored& definition, bool served);
  void remember(const Revision& revision);

  std::shared_ptr<Storage> storage_;
  std::vector<const Kind*> kinds_;
  std::map<std::string_view, Shelf> shelves_;
  std::map<std::string, std::set<Subject>> dependents_;
  std::vector<Revision> uncommitted_;
  Version version_{};
  Version committed_{};
};

inline std::string version_text(Version version) { return std::to_string(static_cast<std::uint64_t>(version)); }

}  // namespace oncue
