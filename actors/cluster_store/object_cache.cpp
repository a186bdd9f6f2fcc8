#include "actors/cluster_store/object_cache.hpp"

#include <set>
#include <stdexcept>

#include "core/common/lookup.hpp"

namespace oncue {

const Object* ObjectCache::find(const Key& key) const { return lookup(objects_, key); }

void ObjectCache::put(const Object& object, std::vector<Change>& changes) {
  const auto& metadata = metadata_of(object);
  if (tombstones_.contains(metadata.uid)) return;
  if (const auto* known = find(metadata.key())) {
    if (metadata_of(*known).resource_version >= metadata.resource_version) return;
    if (metadata_of(*known).uid != metadata.uid) changes.push_back({*known, true});
  }
  objects_.insert_or_assign(metadata.key(), object);
  changes.push_back({object});
}

std::vector<Change> ObjectCache::listed(const std::vector<Object>& objects, Version version) {
  if (version == Version{}) return {};
  if (version < seen_through_)
    throw std::runtime_error("the cluster's history has gone back, as after a restore of etcd");
  std::vector<Change> changes;
  std::set<std::string> present;
  for (const auto& object : objects) {
    present.insert(metadata_of(object).uid);
    put(object, changes);
  }
  std::erase_if(objects_, [&](const auto& entry) {
    const auto& metadata = metadata_of(entry.second);
    const bool deleted = metadata.resource_version <= version && !present.contains(metadata.uid);
    if (deleted) changes.push_back({entry.second, true});
    return deleted;
  });
  std::erase_if(tombstones_,
                [&](const auto& entry) { return entry.second <= version && !present.contains(entry.first); });
  seen_through_ = version;
  return changes;
}

std::vector<Change> ObjectCache::watched(const Change& change) {
  const auto& metadata = metadata_of(change.object);
  seen_through_ = std::max(seen_through_, metadata.resource_version);
  std::vector<Change> changes;
  if (change.deleted) {
    changes = gone(metadata.key(), metadata.uid);
    tombstones_.erase(metadata.uid);
  } else {
    put(change.object, changes);
  }
  return changes;
}

std::vector<Change> ObjectCache::answered(const Object& object) {
  std::vector<Change> changes;
  if (metadata_of(object).resource_version > seen_through_) put(object, changes);
  return changes;
}

std::vector<Change> ObjectCache::gone(const Key& key, const std::string& uid) {
  const auto* known = find(key);
  if (!known || metadata_of(*known).uid != uid) return {};
  tombstones_.emplace(uid, metadata_of(*known).resource_version);
  return {{objects_.extract(key).mapped(), true}};
}

}  // namespace oncue
