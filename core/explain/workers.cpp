#include "core/explain/workers.hpp"

#include <array>

#include "core/common/lookup.hpp"
#include "core/explain/phase.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/model/variants.hpp"
#include "core/multicluster/leases.hpp"

namespace oncue {
namespace {

template <class T>
Ref<T> find_in_view(const ClusterView& view, const std::string& name) {
  const auto* object = lookup(view.surroundings, Subject{T::kind, {.name = name}});
  return object ? std::get<Ref<T>>(*object) : nullptr;
}

/// Until the dispatcher has written any. One of Kueue's never does.
std::vector<WorkerNote> notes_by_nomination(const ClusterView& view, const Workload& workload,
                                            const std::string& check_name) {
  const auto& nominated = workload.status.nominated_cluster_names;
  const auto check = value_of(view.catalog.checks, Key{.name = check_name});
  const auto config = check ? find_in_view<MultiKueueConfig>(view, config_name_of(*check)) : nullptr;
  std::vector<WorkerNote> notes;
  for (const auto& name : config ? config->spec.clusters : nominated)
    notes.push_back({{name}, contains(nominated, name) ? "no reason is known yet" : "it is not nominated"});
  return notes;
}

/// A stored note is rewritten only every few seconds, and has no times.
std::vector<WorkerNote> with_outages(const ClusterView& view, const std::vector<WorkerNote>& stored) {
  std::vector<WorkerNote> notes;
  for (const auto& note : stored) {
    for (const auto& name : note.clusters) {
      const auto worker = worker_named(view, name);
      auto why = note.why;
      if (worker.link == WorkerHealth::Link::Gone) why = "it is declared gone";
      if (worker.link == WorkerHealth::Link::Unreachable)
        why = "it is unreachable since " + format_time(*worker.since);
      add_note(notes, name, why);
    }
  }
  return notes;
}

std::optional<Whereabouts> while_offered(const ClusterView& view, const Workload& workload) {
  const auto* check = dispatch_check_of(view, workload);
  const auto is_awaited = [&](const AdmissionCheckState& each) {
    return each.state != CheckState::Ready && &each != check;
  };
  if (!check || check->state != CheckState::Pending || phase_of(workload) != Phase::Reserved ||
      std::ranges::any_of(workload.status.admission_checks, is_awaited))
    return std::nullopt;
  const auto stored = worker_notes_in(*check);
  return Whereabouts{
      .notes = with_outages(view, stored.empty() ? notes_by_nomination(view, workload, check->name) : stored)};
}

bool lacks_dispatch_check(const ClusterView& view, const Workload& workload) {
  const auto& catalog = view.catalog;
  if (!catalog.cluster_queues.contains({.name = view.cluster_queue_of(workload)})) return false;
  const Key local_queue{workload.metadata.namespace_, workload.spec.queue_name};
  const auto requirements = workload.status.reserved()
                                ? catalog.requirements_while_reserving(local_queue, *workload.status.admission)
                                : catalog.requirements_while_pending(local_queue);
  // A check that is not in the view may be MultiKueue's.
  return std::ranges::all_of(requirements.checks, [&](const std::string& name) {
    return catalog.checks.contains({.name = name}) && !dispatches(view, name);
  });
}

bool names_multikueue(const OtherObject& job, const Configuration& configuration) {
  const JobKinds kinds(configuration);
  const auto* kind = kinds.named(job.own_kind);
  return kind && kind->managed_by &&
         at_pointer(parse_stored(job.content), kind->managed_by->field) == names::multikueue_controller;
}

}  // namespace

std::string_view name_of(WorkerHealth::Link link) {
  static constexpr std::array<std::string_view, 4> words{"unknown", "active", "unreachable", "gone"};
  return words.at(static_cast<std::size_t>(link));
}

WorkerHealth worker_named(const ClusterView& view, const std::string& name) {
  using enum WorkerHealth::Link;
  const auto cluster = find_in_view<MultiKueueCluster>(view, name);
  const auto* active = cluster ? find_condition(cluster->status.conditions, names::active) : nullptr;
  if (!active) return {name};
  const auto link = active->status == "True" ? Active : Unreachable;
  return {name, cluster->is_declared_gone() ? Gone : link, active->last_transition_time, active->reason};
}

std::vector<WorkerHealth> workers_of(const ClusterView& view) {
  std::vector<WorkerHealth> workers;
  for (const auto& cluster : view.all<MultiKueueCluster>())
    workers.push_back(worker_named(view, cluster->metadata.name));
  for (const auto& config : view.all<MultiKueueConfig>()) {
    for (const auto& name : config->spec.clusters) {
      if (!named(workers, name)) workers.push_back({.name = name, .reason = "NoMultiKueueCluster"});
    }
  }
  if (workers.empty()) return workers;
  for (const auto& [key, listed] : view.workloads) {
    const auto& status = listed.workload->status;
    if (!status.reserved() || status.finished() || is_variant(*listed.workload) ||
        view.grows_from(*listed.workload))
      continue;
    if (auto* chosen = named(workers, status.cluster_name)) ++chosen->held;
    for (const auto& name : status.nominated_cluster_names) {
      if (auto* nominated = named(workers, name)) ++nominated->offered;
    }
  }
  return workers;
}

bool dispatches(const ClusterView& view, const std::string& check) {
  const auto object = value_of(view.catalog.checks, Key{.name = check});
  return object && is_multikueue_check(*object);
}

bool is_manager(const ClusterView& view) {
  return std::ranges::any_of(view.catalog.checks,
                             [](const auto& entry) { return is_multikueue_check(*entry.second); });
}

const AdmissionCheckState* dispatch_check_of(const ClusterView& view, const Workload& workload) {
  for (const auto& check : workload.status.admission_checks) {
    // A tenant may not be allowed to read AdmissionChecks.
    if (dispatches(view, check.name) || !worker_notes_in(check).empty()) return &check;
  }
  return nullptr;
}

std::optional<Whereabouts> whereabouts_of(const ClusterView& view, const Workload& workload) {
  using enum Whereabouts::Stage;
  const auto& status = workload.status;
  if (status.cluster_name.empty()) return while_offered(view, workload);
  Whereabouts place{.worker = worker_named(view, status.cluster_name)};
  switch (phase_of(workload)) {
    case Phase::Reserved: place.stage = Starting; break;
    case Phase::Running: place.stage = Running; break;
    case Phase::Stopping: place.stage = Stopping; break;
    case Phase::Finished: place.stage = Finished; break;
    default: return std::nullopt;
  }
  if (const auto* fenced = find_condition(status.conditions, names::fenced))
    place.is_fenced = fenced->status == "True";
  if (const auto timeout = view.configuration.multi_kueue.worker_lost_timeout;
      timeout && place.is_worker_lost())
    place.given_up_at = redispatch_time(workload, *place.worker.since, *timeout);
  if (const auto* check =
          place.stage == Whereabouts::Stage::Starting ? dispatch_check_of(view, workload) : nullptr)
    place.notes = worker_notes_in(*check);
  return place;
}

bool is_never_dispatched(const ClusterView& view, const Workload& workload) {
  const auto& status = workload.status;
  const auto* owner = workload.metadata.controller();
  if (!owner || status.finished() || !status.cluster_name.empty()) return false;
  if (const auto other = value_of(view.left_to_multikueue, owner->uid))
    return lacks_dispatch_check(view, workload) && names_multikueue(*other, view.configuration);
  const auto job = value_of(view.jobs, job_of(workload).value_or(Key{}));
  return job && job->spec.managed_by == names::multikueue_controller && lacks_dispatch_check(view, workload);
}

}  // namespace oncue
