#pragma once

#include "core/model/object.hpp"

namespace oncue {

/// The informer cache of one kind. It is fed by a watch and by the responses to requests, in any order, and
/// never goes back to an older version. Each update returns the changes to pass on to subscribers.
class ObjectCache {
 public:
  const std::map<Key, Object>& objects() const { return objects_; }
  /// Null if there is none.
  const Object* find(const Key& key) const;

  /// Takes a complete list at `version`. A cached object that it lacks was deleted while no watch ran.
  /// `version` is zero if the server lacks the kind. Throws if `version` is older than one already seen.
  std::vector<Change> listed(const std::vector<Object>& objects, Version version);
  std::vector<Change> watched(const Change& change);
  std::vector<Change> answered(const Object& object);
  /// A response has shown that the object with this UID no longer exists.
  std::vector<Change> gone(const Key& key, const std::string& uid);

 private:
  void put(const Object& object, std::vector<Change>& changes);

  std::map<Key, Object> objects_;
  /// The list and the watch have delivered every change up to this version.
  Version seen_through_{};
  /// Tombstones: the UID and last version of each deleted object whose deletion the watch has yet to deliver.
  /// Without them a late watch event would bring the object back.
  std::map<std::string, Version> tombstones_;
};

}  // namespace oncue
