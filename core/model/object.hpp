#pragma once

#include <variant>

#include "core/model/metadata.hpp"

namespace oncue {

struct AdmissionCheck;
struct Budget;
struct ClusterQueue;
struct Cohort;
struct DeviceClass;
struct Event;
struct Job;
struct KaiwoConfig;
struct KaiwoQueueConfig;
struct LimitRange;
struct LocalQueue;
struct MultiKueueCluster;
struct MultiKueueConfig;
struct Namespace;
struct Node;
struct OtherObject;
struct Pod;
struct PodTemplate;
struct PriorityClass;
struct ProvisioningRequest;
struct ProvisioningRequestConfig;
struct ResourceClaimTemplate;
struct ResourceFlavor;
struct ResourceSlice;
struct RuntimeClass;
struct Topology;
struct UsageRecord;
struct Workload;
struct WorkloadPriorityClass;

/// Any API object, immutable and shared.
using Object =
    std::variant<Ref<OtherObject>, Ref<AdmissionCheck>, Ref<ClusterQueue>, Ref<Cohort>, Ref<DeviceClass>,
                 Ref<Event>, Ref<Job>, Ref<KaiwoConfig>, Ref<KaiwoQueueConfig>, Ref<LimitRange>,
                 Ref<LocalQueue>, Ref<Namespace>, Ref<Node>, Ref<Pod>, Ref<PodTemplate>, Ref<PriorityClass>,
                 Ref<ProvisioningRequest>, Ref<ProvisioningRequestConfig>, Ref<ResourceClaimTemplate>,
                 Ref<ResourceFlavor>, Ref<ResourceSlice>, Ref<RuntimeClass>, Ref<Topology>, Ref<Workload>,
                 Ref<WorkloadPriorityClass>, Ref<Budget>, Ref<UsageRecord>, Ref<MultiKueueCluster>,
                 Ref<MultiKueueConfig>>;

const Metadata& metadata_of(const Object& object);
std::string_view kind_of(const Object& object);

/// A copy of a kind's name that lasts as long as the program.
std::string_view lasting_name(std::string_view kind);

/// False for Event, which controllers only write, and for a kind that has no struct here.
bool is_read_by_controllers(std::string_view kind);

Object restamped(const Object& object, Version version, std::int64_t generation);

/// The kind, namespace and name of an object. `kind` is only a view, so take it from `T::kind` or
/// `lasting_name`.
struct Subject {
  std::string_view kind;
  Key key;

  std::string text() const { return std::string(kind) + " " + key.text(); }
  auto operator<=>(const Subject&) const = default;
};

inline Subject subject_of(const Object& object) { return {kind_of(object), metadata_of(object).key()}; }

/// The latest objects of one kind.
template <class T>
using Objects = std::map<Key, Ref<T>>;

/// Calls `visit` with each entry of a map by Key that lies in one namespace.
template <class Map, class Visit>
void for_each_in(Map& map, const std::string& namespace_name, Visit visit) {
  for (auto at = map.lower_bound({namespace_name}); at != map.end() && at->first.namespace_ == namespace_name;
       ++at) {
    visit(at->first, at->second);
  }
}

/// A watch event: an object as it is now, or as it last was if it is deleted.
struct Change {
  Object object;
  bool deleted = false;

  /// Null if the object is not a `T`.
  template <class T>
  Ref<T> as() const {
    const auto* typed = std::get_if<Ref<T>>(&object);
    return typed ? *typed : nullptr;
  }

  /// Brings `objects` up to date. Returns false if the object is not a `T`.
  template <class T>
  bool apply_to(Objects<T>& objects) const {
    const auto typed = as<T>();
    if (!typed) return false;
    if (deleted) {
      objects.erase(typed->metadata.key());
    } else {
      objects[typed->metadata.key()] = typed;
    }
    return true;
  }
};

}  // namespace oncue
