// The status and the finalizers that the scheduler keeps up to date.
#include <set>

#include "core/common/lookup.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {
namespace {

template <class T>
std::optional<SchedulerEdit> set_guard(const T& object, bool wanted) {
  const bool guarded = contains(object.metadata.finalizers, names::in_use_finalizer);
  if (guarded == wanted || (wanted && object.metadata.deletion_timestamp)) return std::nullopt;
  auto next = object;
  if (guarded) {
    std::erase(next.metadata.finalizers, names::in_use_finalizer);
  } else {
    next.metadata.finalizers.emplace_back(names::in_use_finalizer);
  }
  return SetFinalizers<T>{std::move(next)};
}

template <class T>
std::optional<SchedulerEdit> status_write(const T& object, decltype(T::status) status) {
  if (status == object.status) return std::nullopt;
  return SetStatus<T>{{object.metadata, object.spec, std::move(status)}};
}

}  // namespace

void Scheduler::mark_stale(const Change& change) {
  if (change.as<Namespace>()) return;
  const auto subject = subject_of(change.object);
  stale_.insert(subject);
  if (!change.deleted && metadata_of(change.object).deletion_timestamp) {
    terminating_.insert(subject);
  } else {
    terminating_.erase(subject);
  }
}

void Scheduler::mark_stale(const CohortTree& tree) {
  for (const auto& member : tree.plan().members) {
    if (member.cohort) stale_.insert({Cohort::kind, {.name = member.name}});
  }
}

/// Whether anything holds quota in a flavor, or in a flavor of a topology.
bool Scheduler::bears_work(const Subject& subject) const {
  if (subject.kind == ResourceFlavor::kind) return flavor_users_.contains(subject.key.name);
  return std::ranges::any_of(value_of(catalog_.referrers, subject), [&](const Subject& each) {
    return each.kind == ResourceFlavor::kind && bears_work(each);
  });
}

/// The finalizer is there from the start. It goes once the object is deleted and nothing names it, or is on
/// hold and nothing runs on it.
template <class T>
std::optional<SchedulerEdit> Scheduler::guard(const Objects<T>& objects, const Key& key) const {
  const auto object = value_of(objects, key);
  if (!object) return std::nullopt;
  if (!std::same_as<T, AdmissionCheck> && hold_of(object->metadata) != StopPolicy::None)
    return set_guard(*object, bears_work({T::kind, key}));
  // The room of placed work is booked through its flavor.
  const bool places =
      std::same_as<T, ResourceFlavor> && node_cache_.domains(key.name) && bears_work({T::kind, key});
  return set_guard(*object, !object->metadata.deletion_timestamp || catalog_.in_use({T::kind, key}) || places);
}

std::optional<SchedulerEdit> Scheduler::status_update(const Subject& subject, Time now) const {
  if (foreign_.contains(subject)) return std::nullopt;
  if (subject.kind == ResourceFlavor::kind) return guard(catalog_.flavors, subject.key);
  if (subject.kind == Topology::kind) return guard(catalog_.topologies, subject.key);
  if (subject.kind == AdmissionCheck::kind) return guard(catalog_.checks, subject.key);
  if (subject.kind == Cohort::kind) {
    const auto cohort = value_of(catalog_.cohorts, subject.key);
    return cohort ? status_update(*cohort) : std::nullopt;
  }
  if (subject.kind == LocalQueue::kind) {
    const auto queue = value_of(catalog_.local_queues, subject.key);
    return queue ? status_update(*queue, now) : std::nullopt;
  }
  const auto queue = value_of(catalog_.cluster_queues, subject.key);
  return queue ? status_update(*queue, now) : std::nullopt;
}

std::optional<SchedulerEdit> Scheduler::status_update(const ClusterQueue& object, Time now) const {
  const auto& queue = queues_.at(object.metadata.name);
  if (auto edit = set_guard(object, !object.metadata.deletion_timestamp || queue.totals.reserving > 0))
    return edit;
  auto status = object.status;
  set_condition(status.conditions, names::active, catalog_.activity(object), now, object.metadata.generation);
  queue.totals.show(status, object.spec.resource_groups, !object.spec.cohort_name.empty());
  status.fair_sharing.reset();
  if (configuration_.fair_sharing) status.fair_sharing = {queue.tree->actual.share(queue.account).rounded()};
  return status_write(object, std::move(status));
}

std::optional<SchedulerEdit> Scheduler::status_update(const LocalQueue& object, Time now) const {
  const auto& page = locals_.at(object.metadata.key());
  const auto cluster = value_of(catalog_.cluster_queues, Key{.name = object.spec.cluster_queue});
  auto status = object.status;
  set_condition(status.conditions, names::active, catalog_.activity(object), now, object.metadata.generation);
  page.totals.show(status, cluster ? cluster->spec.resource_groups : std::vector<ResourceGroup>{}, false);
  if (configuration_.admission_fair_sharing)
    status.fair_sharing = {.admission_fair_sharing_status = page.usage};
  return status_write(object, std::move(status));
}

std::optional<SchedulerEdit> Scheduler::status_update(const Cohort& object) const {
  CohortStatus status;
  if (const auto* place = lookup(places_, Subject{Cohort::kind, object.metadata.key()});
      place && configuration_.fair_sharing) {
    status.fair_sharing = {place->first->actual.share(place->second).rounded()};
  }
  return status_write(object, status);
}

}  // namespace oncue
