#pragma once

#include "core/model/object.hpp"

namespace oncue {

/// The latest known state of one kind. It hears of objects from a watch and from the answers to calls, in any
/// order, and never goes back. Each function returns the changes that its news amounts to.
class ObjectCache {
 public:
  const std::map<Key, Object>& objects() const { return objects_; }
  /// Null if there is none.
  const Object* find(const Key& key) const;

  /// All that existed at a version. What is missing was deleted while nobody watched. A kind that the
  /// server lacks has no version. Throws if the version is older than what is known.
  std::vector<Change> listed(const std::vector<Object>& objects, Version version);
  std::vector<Change> watched(const Change& change);
  std::vector<Change> answered(const Object& object);
  /// An answer has shown that the object with this UID no longer exists.
  std::vector<Change> gone(const Key& key, const std::string& uid);

 private:
  void put(const Object& object, std::vector<Change>& changes);

  std::map<Key, Object> objects_;
  /// The list and the watch have told of everything up to this.
  Version seen_through_{};
  /// The UIDs and last versions of objects that are gone, though the watch has yet to say so.
  std::map<std::string, Version> buried_;
};

}  // namespace oncue
