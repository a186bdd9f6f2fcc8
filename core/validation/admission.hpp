#pragma once

#include <functional>

#include "core/model/configuration.hpp"
#include "core/model/object.hpp"
#include "core/model/time_policy.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

class JobKinds;

/// Whether a write restates a whole manifest, as `kubectl apply` does.
enum class Apply {
  None,
  /// An apply whose tool also stores the manifest in `kubectl.kubernetes.io/last-applied-configuration`.
  Recorded,
  /// An apply whose tool does not. If that annotation exists, another tool left it, and it says nothing about
  /// this write.
  Unrecorded,
};

/// A client-side apply arrives as a patch, and can be recognised only by its field manager.
Apply kind_of_apply(std::string_view manager, bool server_side);

/// Who makes a request, as the API server has authenticated them.
struct Requester {
  std::string name;
  std::vector<std::string> groups;
};

/// What defaulting and validation know besides the object: the Configuration, other objects and the request.
struct ValidationContext {
  const Configuration& configuration;
  Labels namespace_labels;
  bool has_default_queue = false;
  /// If null, no job is suspended or gated, and no job kind but batch/v1 Job is validated.
  const JobKinds* kinds = nullptr;
  /// Whether the write uses oncue's field manager. Any client can claim that name, so the job controller still
  /// stops jobs that run without admission.
  bool by_oncue = false;
  Apply apply = Apply::None;
  Time now;
  /// It is asked for queues, Cohorts, flavors, checks, PriorityClasses and Workloads.
  std::function<std::optional<Object>(const Subject&)> find = [](const Subject&) { return std::nullopt; };
  /// All ClusterQueues, Cohorts or Budgets.
  std::function<std::vector<Object>(std::string_view kind)> list = [](std::string_view) {
    return std::vector<Object>{};
  };
  /// Empty for oncue's own writes, and for files that are only checked or simulated.
  std::optional<Requester> requester;
  /// The user who is recorded on an owner of the object. Empty if none is, or the owner has gone.
  std::function<std::string(const OwnerReference&)> user_of_owner = [](const OwnerReference&) { return ""; };

  /// Null if there is none.
  template <class T>
  Ref<T> get(const Key& key) const {
    const auto object = find({T::kind, key});
    return object ? std::get<Ref<T>>(*object) : nullptr;
  }
  template <class T>
  std::vector<Ref<T>> all() const {
    std::vector<Ref<T>> objects;
    for (auto& object : list(T::kind)) objects.push_back(std::get<Ref<T>>(std::move(object)));
    return objects;
  }
  QueueLineage lineage(const std::string& cluster_queue) const;
  /// Of the ClusterQueue that a LocalQueue leads to.
  QueueLineage lineage(const Key& local_queue) const;
};

std::vector<Object> objects_of_kind(const std::map<Subject, Object>& objects, std::string_view kind);

/// The stored state of an object that is being changed.
struct Previous {
  const Json& document;
  const Object& object;
};

/// Does what Kubernetes' admission chain does before an object is stored: defaulting, schema validation and the
/// rules that span fields. Returns the typed object, unless there are errors.
std::optional<Object> admit_document(const Kind& kind, Json& document, const Previous* previous,
                                     const ValidationContext& context, Findings& findings);

}  // namespace oncue
