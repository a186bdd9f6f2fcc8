#include "core/explain/cluster_view.hpp"

#include <utility>

#include "core/common/lookup.hpp"
#include "core/explain/phase.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/tracker.hpp"
#include "core/lifecycle/variant_family.hpp"
#include "core/model/maintenance.hpp"
#include "core/model/names.hpp"
#include "core/model/variants.hpp"
#include "core/scheduling/cycle/cycle_state.hpp"
#include "core/scheduling/queues/usage_history.hpp"
#include "core/topology/release.hpp"

namespace oncue {
namespace {

Ref<Workload> merged_with(Workload parent, const std::vector<Ref<Workload>>& variants) {
  std::vector<std::string> flavors;
  for (const auto& each : variants) {
    if (each->spec.active) flavors.push_back(flavor_of(*each));
  }
  parent.metadata.labels.erase(names::variant_parent_label);
  parent.metadata.annotations[names::allowed_flavors_annotation] = joined(flavors, ",");
  return share(std::move(parent));
}

}  // namespace

std::vector<std::string_view> ClusterView::kinds() {
  return {Namespace::kind,
          ClusterQueue::kind,
          LocalQueue::kind,
          Cohort::kind,
          ResourceFlavor::kind,
          Topology::kind,
          AdmissionCheck::kind,
          MultiKueueConfig::kind,
          MultiKueueCluster::kind,
          Budget::kind,
          WorkloadPriorityClass::kind,
          PriorityClass::kind,
          LimitRange::kind,
          RuntimeClass::kind,
          DeviceClass::kind,
          ResourceClaimTemplate::kind,
          ResourceSlice::kind,
          Node::kind,
          Pod::kind,
          Job::kind,
          Workload::kind};
}

void ClusterView::observe(const Change& change) {
  if (change.apply_to(jobs)) return;
  if (const auto workload = change.as<Workload>()) {
    auto& listed = workloads[workload->metadata.key()];
    if (!listed.workload || listed.workload->metadata.uid != workload->metadata.uid)
      listed.arrival = ++last_arrival;
    relatives.follow(listed.workload.get(), change.deleted ? nullptr : workload.get());
    listed.workload = workload;
    if (change.deleted) workloads.erase(workload->metadata.key());
    return;
  }
  catalog.observe(change);
  relatives.observe(change);
  inputs.observe(change);
  if (change.deleted) {
    surroundings.erase(subject_of(change.object));
  } else {
    surroundings.insert_or_assign(subject_of(change.object), change.object);
  }
}

bool ClusterView::follow_managed_by(const Change& change) {
  static const auto quoted = '"' + std::string(names::multikueue_controller) + '"';
  const auto job = change.as<OtherObject>();
  if (!job) return false;
  if (change.deleted || job->content.find(quoted) == std::string::npos)
    return left_to_multikueue.erase(job->metadata.uid) > 0;
  // The field cannot be changed, so any version will do.
  return left_to_multikueue.emplace(job->metadata.uid, job).second;
}

Relatives ClusterView::relatives_of(const Workload& workload) const {
  auto found = relatives.relatives_of(
      workload, [&](const Key& key) { return value_of(workloads, key).workload; }, configuration);
  // A job that has no variants yet is judged as a whole, which tells whether any flavor has room for it.
  if (!is_variant(workload) && !is_variant_parent(workload)) found.concurrent_queue.reset();
  return found;
}

Ref<Workload> ClusterView::grows_from(const Workload& slice) const {
  if (!is_elastic(slice.metadata) || slice.status.admitted() || slice.status.finished()) return nullptr;
  auto earlier = relatives_of(slice).predecessor;
  return earlier && phase_of(*earlier) == Phase::Running ? earlier : nullptr;
}

Ref<Workload> ClusterView::growth_of(const Workload& running) const {
  for (const auto& key : relatives.family_of(running)) {
    auto other = value_of(workloads, key).workload;
    if (other && grows_from(*other).get() == &running) return other;
  }
  return nullptr;
}

WorkloadState ClusterView::state_of(const Listed& listed) const {
  auto workload = listed.workload;
  auto related = relatives_of(*workload);
  if (merges_variants && !workload->status.reserved()) {
    if (is_variant(*workload)) return {};
    const auto holds_quota = [](const Ref<Workload>& each) { return each->status.reserved(); };
    if (is_variant_parent(*workload) && std::ranges::none_of(related.variants, holds_quota))
      workload = merged_with(*workload, std::exchange(related, {}).variants);
  }
  Tracker tracker(workload, listed.arrival);
  tracker.refresh_state(inputs, configuration, related);
  return tracker.state(configuration);
}

std::string ClusterView::cluster_queue_of(const Workload& workload) const {
  if (workload.status.reserved()) return workload.status.admission->cluster_queue;
  const auto local =
      value_of(catalog.local_queues, Key{workload.metadata.namespace_, workload.spec.queue_name});
  return local ? local->spec.cluster_queue : "";
}

std::optional<Key> ClusterView::workload_with(const std::string& uid) const {
  for (const auto& [key, listed] : workloads) {
    if (!uid.empty() && listed.workload->metadata.uid == uid) return key;
  }
  return std::nullopt;
}

Subject ClusterView::root_of(const std::string& cluster_queue) const {
  const auto cohorts = catalog.lineage(cluster_queue).cohort_names;
  return cohorts.empty() ? Subject{ClusterQueue::kind, {.name = cluster_queue}}
                         : Subject{Cohort::kind, {.name = cohorts.back()}};
}

std::vector<PendingWorkload> ClusterView::pending_in(const std::string& cluster_queue) const {
  return std::move(pending_by_queue([&](const auto& name) { return name == cluster_queue; })[cluster_queue]);
}

std::map<std::string, std::vector<PendingWorkload>> ClusterView::pending_by_queue(
    const std::function<bool(const std::string&)>& wanted) const {
  std::map<std::string, std::vector<PendingWorkload>> lines;
  std::set<std::string> preemptors;
  for (const auto& [key, listed] : workloads) {
    const auto& status = listed.workload->status;
    if (const auto* preempted = status.reserved() ? if_true(status.conditions, names::preempted) : nullptr)
      preemptors.insert(preemptor_in(*preempted).uid);
    if (preemption_notice_in(status))
      preemptors.insert(preemptor_in(*if_true(status.conditions, names::preemption_notice)).uid);
    if (status.reserved() || status.finished()) continue;
    const auto name = cluster_queue_of(*listed.workload);
    auto state = wanted(name) ? state_of(listed) : WorkloadState{};
    auto* pending = std::get_if<PendingWorkload>(&state);
    if (pending && !catalog.closed(pending->local_queue)) lines[name].push_back(std::move(*pending));
  }
  std::map<Key, double> usage;
  for (const auto& [key, local] : catalog.local_queues) {
    const auto queue = value_of(catalog.cluster_queues, Key{.name = local->spec.cluster_queue});
    if (queue && orders_by_usage(queue->spec, configuration)) usage[key] = past_use_of(*local);
  }
  for (auto& [name, line] : lines) {
    const auto ageing_step = catalog.time_policy_in(name).ageing_step;
    std::ranges::sort(line, std::less{}, [&](const PendingWorkload& each) {
      return std::tuple(!preemptors.contains(each.ticket.uid), value_of(usage, each.local_queue),
                        aged(each.rank, ageing_step));
    });
  }
  return lines;
}

std::map<Key, std::vector<Change>> ClusterView::pod_deletions() const {
  std::map<Key, std::vector<Change>> deletions;
  for (const auto& pod : all<Pod>()) {
    if (const auto workload = placing_workload(*pod)) deletions[*workload].push_back({pod, true});
  }
  return deletions;
}

Time ClusterView::maintenance_end() const {
  Time end;
  for (const auto& node : all<Node>()) {
    for (const auto& window : maintenance_of(node->metadata)) end = std::max(end, window.end);
  }
  return end;
}

double ClusterView::past_use_of(const LocalQueue& queue) const {
  const auto usage = queue.status.fair_sharing.value_or(FairSharingStatus{}).admission_fair_sharing_status;
  return weighted_usage(usage.value_or(ConsumedUsage{}), queue.spec.fair_sharing.weight,
                        *configuration.admission_fair_sharing);
}

std::optional<Duration> ClusterView::run_time_of(const Workload& workload) const {
  const auto key = job_of(workload);
  const auto job = key ? value_of(jobs, *key) : nullptr;
  auto time = parse_duration(
      value_of((job ? job->metadata : workload.metadata).annotations, names::run_time_annotation));
  if (job && job->spec.active_deadline_seconds) {
    const Duration deadline = Seconds(std::min<std::int64_t>(*job->spec.active_deadline_seconds, INT32_MAX));
    time = std::min(time.value_or(deadline), deadline);
  }
  return time;
}

std::string ClusterView::title_of(const Key& workload) const {
  if (workload.namespace_.empty()) return "workloads that you may not see";
  const auto* listed = lookup(workloads, workload);
  const auto* parent =
      listed && is_variant(*listed->workload) ? lookup(workloads, *parent_of(*listed->workload)) : nullptr;
  if (parent) listed = parent;
  const auto* owner = listed ? listed->workload->metadata.controller() : nullptr;
  // The Workload of a StatefulSet or a LeaderWorkerSet has an owner, but no controller.
  if (listed && !owner && !listed->workload->metadata.owner_references.empty() &&
      listed->workload->metadata.owner_references.front().kind != Pod::kind && job_key_of(*listed->workload))
    owner = &listed->workload->metadata.owner_references.front();
  return owner ? Subject{owner->kind, {workload.namespace_, owner->name}}.text()
               : Subject{Workload::kind, parent ? parent->workload->metadata.key() : workload}.text();
}

}  // namespace oncue
