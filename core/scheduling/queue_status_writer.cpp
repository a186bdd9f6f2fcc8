#include "core/scheduling/queue_status_writer.hpp"

#include "core/common/invariant.hpp"

namespace oncue {
namespace {

template <class T>
std::optional<SchedulerEdit> set_finalizer(const T& object, bool wanted) {
  const bool present = contains(object.metadata.finalizers, names::in_use_finalizer);
  if (present == wanted || (wanted && object.metadata.deletion_timestamp)) return std::nullopt;
  auto next = object;
  if (present) {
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

void QueueStatusWriter::observe(const Change& change) {
  if (change.as<Namespace>()) return;
  const auto subject = subject_of(change.object);
  stale_.insert(subject);
  if (!change.deleted && metadata_of(change.object).deletion_timestamp) {
    terminating_.insert(subject);
  } else {
    terminating_.erase(subject);
  }
}

void QueueStatusWriter::reassign(const Reassignment& change) {
  foreign_.insert(change.foreign.begin(), change.foreign.end());
  for (const auto& subject : change.own) {
    foreign_.erase(subject);
    stale_.insert(subject);
  }
}

void QueueStatusWriter::on(CountsChanged event) {
  stale_.insert({LocalQueue::kind, std::move(event.local_queue)});
  stale_.insert({ClusterQueue::kind, {.name = event.queue->name}});
  if (!configuration_.fair_sharing || !event.queue->tree) return;
  const auto& members = event.queue->tree->plan().members;
  for (auto above = members[event.queue->account].parent; above; above = members[*above].parent) {
    if (members[*above].cohort) stale_.insert(members[*above].subject());
  }
}

void QueueStatusWriter::on(const FlavorUnused& event) {
  const Subject flavor{ResourceFlavor::kind, {.name = event.name}};
  if (catalog_.hold_on(event.name) == StopPolicy::None && !terminating_.contains(flavor)) return;
  stale_.insert(flavor);
  stale_.insert({Topology::kind, {.name = catalog_.flavors.at(flavor.key)->spec.topology_name}});
}

void QueueStatusWriter::on_rebuilt(const std::set<Subject>& members) {
  for (const auto& member : members) {
    stale_.insert(member);
    if (member.kind == ClusterQueue::kind) stale_.merge(value_of(catalog_.referrers, member));
  }
  // An edit may have removed the last reference to an object that is being deleted.
  stale_.insert(terminating_.begin(), terminating_.end());
}

/// Whether anything holds quota in a flavor, or in a flavor of a topology.
bool QueueStatusWriter::has_reservations(const Subject& subject) const {
  if (subject.kind == ResourceFlavor::kind) return cache_.is_used(subject.key.name);
  return std::ranges::any_of(value_of(catalog_.referrers, subject), [&](const Subject& each) {
    return each.kind == ResourceFlavor::kind && has_reservations(each);
  });
}

/// The finalizer is there from the start. It goes once the object is deleted and nothing names it, or is on
/// hold and nothing runs on it.
template <class T>
std::optional<SchedulerEdit> QueueStatusWriter::finalizer_update(const Objects<T>& objects,
                                                                 const Key& key) const {
  const auto object = value_of(objects, key);
  if (!object) return std::nullopt;
  if (!std::same_as<T, AdmissionCheck> && hold_of(object->metadata) != StopPolicy::None)
    return set_finalizer(*object, has_reservations({T::kind, key}));
  // A flavor with a topology must stay while workloads use it, because their nodes are booked through its
  // `DomainTree`.
  const bool places =
      std::same_as<T, ResourceFlavor> && node_cache_.domains(key.name) && has_reservations({T::kind, key});
  return set_finalizer(*object,
                       !object->metadata.deletion_timestamp || catalog_.in_use({T::kind, key}) || places);
}

std::optional<SchedulerEdit> QueueStatusWriter::update_for(const Subject& subject, Time now) const {
  if (foreign_.contains(subject)) return std::nullopt;
  if (subject.kind == ResourceFlavor::kind) return finalizer_update(catalog_.flavors, subject.key);
  if (subject.kind == Topology::kind) return finalizer_update(catalog_.topologies, subject.key);
  if (subject.kind == AdmissionCheck::kind) return finalizer_update(catalog_.checks, subject.key);
  if (subject.kind == Cohort::kind) {
    const auto cohort = value_of(catalog_.cohorts, subject.key);
    return cohort ? update_for(*cohort) : std::nullopt;
  }
  if (subject.kind == LocalQueue::kind) {
    const auto queue = value_of(catalog_.local_queues, subject.key);
    return queue ? update_for(*queue, now) : std::nullopt;
  }
  const auto queue = value_of(catalog_.cluster_queues, subject.key);
  return queue ? update_for(*queue, now) : std::nullopt;
}

std::optional<SchedulerEdit> QueueStatusWriter::update_for(const ClusterQueue& object, Time now) const {
  const auto* state = forest_.find(object.metadata.name);
  ensure(state && state->tree, "status is worked out only after the cohort trees are rebuilt");
  const auto& queue = *state;
  if (auto edit = set_finalizer(object, !object.metadata.deletion_timestamp || queue.totals.reserving > 0))
    return edit;
  auto status = object.status;
  set_condition(status.conditions, names::active, catalog_.activity(object), now, object.metadata.generation);
  queue.totals.show(status, object.spec.resource_groups, !object.spec.cohort_name.empty());
  status.fair_sharing.reset();
  if (configuration_.fair_sharing) status.fair_sharing = {queue.tree->actual.share(queue.account).rounded()};
  return status_write(object, std::move(status));
}

std::optional<SchedulerEdit> QueueStatusWriter::update_for(const LocalQueue& object, Time now) const {
  const auto& record = local_queues_.at(object.metadata.key());
  const auto cluster = value_of(catalog_.cluster_queues, Key{.name = object.spec.cluster_queue});
  auto status = object.status;
  set_condition(status.conditions, names::active, catalog_.activity(object), now, object.metadata.generation);
  record.totals.show(status, cluster ? cluster->spec.resource_groups : std::vector<ResourceGroup>{}, false);
  if (configuration_.admission_fair_sharing)
    status.fair_sharing = {.admission_fair_sharing_status = record.usage};
  return status_write(object, std::move(status));
}

std::optional<SchedulerEdit> QueueStatusWriter::update_for(const Cohort& object) const {
  CohortStatus status;
  if (const auto* position = forest_.position_of({Cohort::kind, object.metadata.key()});
      position && configuration_.fair_sharing) {
    status.fair_sharing = {position->tree->actual.share(position->account).rounded()};
  }
  return status_write(object, status);
}

}  // namespace oncue
