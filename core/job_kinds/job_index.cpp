#include "core/job_kinds/job_index.hpp"

#include "core/common/lookup.hpp"
#include "core/job_kinds/described_job.hpp"
#include "core/job_kinds/ray_clusters.hpp"
#include "core/jobs/elastic_pods.hpp"
#include "core/jobs/group_steps.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/job_step.hpp"
#include "core/jobs/missing_owner.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/jobs/workload_endings.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

/// Bounds the search, because `ownerReferences` can form a cycle.
constexpr int most_ancestors = 10;

template <class T>
bool has_changed(const Change& change, const Ref<T>& before) {
  return change.deleted
             ? before != nullptr
             : !before || before->metadata.resource_version != metadata_of(change.object).resource_version;
}

/// The Pods of Deployments, DaemonSets and StatefulSets are many, and belong to no job that can be suspended.
bool may_be_child(const Pod& pod) {
  const auto* owner = pod.metadata.controller();
  return has_admission_marks(pod.metadata.labels, pod.metadata.annotations) || awaits_slice(pod) ||
         (owner && owner->api_version != "apps/v1");
}

/// Moves an object from one job's list to another's.
void refile(std::map<JobKey, std::set<Key>>& lists, const Key& key, const std::optional<JobKey>& from,
            const std::optional<JobKey>& to, std::vector<JobKey>& touched) {
  if (from && from != to) {
    erase_in(lists, *from, key);
    touched.push_back(*from);
  }
  if (!to) return;
  lists[*to].insert(key);
  touched.push_back(*to);
}

}  // namespace

std::vector<std::string_view> JobIndex::kinds() const {
  std::vector all{Job::kind,
                  Workload::kind,
                  Pod::kind,
                  Namespace::kind,
                  ResourceFlavor::kind,
                  WorkloadPriorityClass::kind,
                  PriorityClass::kind,
                  LimitRange::kind,
                  RuntimeClass::kind,
                  DeviceClass::kind,
                  ResourceClaimTemplate::kind,
                  ResourceSlice::kind};
  for (const auto* kind : kinds_.watched()) all.push_back(lasting_name(kind->name));
  return all;
}

std::vector<JobKey> JobIndex::observe(const Change& change) {
  std::vector<JobKey> touched;
  if (const auto job = change.as<Job>()) {
    observe(change, job, touched);
  } else if (const auto workload = change.as<Workload>()) {
    observe(change, workload, touched);
  } else if (const auto pod = change.as<Pod>()) {
    observe(change, pod, touched);
  } else if (const auto other = change.as<OtherObject>()) {
    observe(change, other, touched);
  } else if (inputs_.observe(change)) {
    touch_waiting(touched);
  } else {
    costs_.observe(change);
  }
  return touched;
}

void JobIndex::touch_waiting(std::vector<JobKey>& touched) const {
  for (const auto& entry : waiting_) touched.push_back(entry.first);
}

void JobIndex::observe(const Change& change, const Ref<Job>& job, std::vector<JobKey>& touched) {
  const auto before = value_of(jobs_, job->metadata.key());
  if (!has_changed(change, before)) return;
  change.apply_to(jobs_);
  children_.observe_owner(job->metadata, change.deleted);
  touched.push_back({job_type, job->metadata.key()});
  for (const auto& key : made_.observe(before, change.deleted ? nullptr : job)) {
    const auto workload = value_of(workloads_, key);
    if (auto job_key = workload ? job_key_of(*workload) : std::nullopt) touched.push_back(std::move(*job_key));
  }
}

void JobIndex::observe(const Change& change, const Ref<Workload>& workload, std::vector<JobKey>& touched) {
  const auto key = workload->metadata.key();
  const auto before = value_of(workloads_, key);
  if (!has_changed(change, before)) return;
  change.apply_to(workloads_);
  const auto job_key = change.deleted ? std::nullopt : job_key_of(*workload);
  refile(owned_, key, before ? job_key_of(*before) : std::nullopt, job_key, touched);
  if (before) file_slice(*before, false);
  if (!change.deleted) file_slice(*workload, true);
  // A Pod that owns the Workload may have lost Kueue's labels and annotations while no job controller ran.
  for (const auto& owner : workload->metadata.owner_references) {
    const Key member{key.namespace_, owner.name};
    const auto pod = job_key && owner.kind == pod_type ? value_of(pods_, member) : nullptr;
    if (pod && pod->metadata.uid == owner.uid && !is_managed(*pod)) file_member(member, job_key, touched);
  }
  // A deleted Workload may free the name that a Pod group needs. A new one may be a waiting job's prebuilt
  // Workload.
  if (JobKey group{pod_group_type, key}; change.deleted && waiting_.contains(group))
    touched.push_back(std::move(group));
  if (change.deleted || before || (job_key && !is_copy(workload->metadata))) return;
  for (const auto& entry : waiting_) {
    if (entry.first.key.namespace_ == key.namespace_) touched.push_back(entry.first);
  }
}

void JobIndex::file_slice(const Workload& slice, bool present) {
  if (!is_elastic(slice.metadata) || slice.status.finished()) return;
  const Key chain{slice.metadata.namespace_, chain_name(slice)};
  if (present) return (void)chains_[chain].insert(slice.metadata.key());
  erase_in(chains_, chain, slice.metadata.key());
}

void JobIndex::observe(const Change& change, const Ref<Pod>& pod, std::vector<JobKey>& touched) {
  const auto key = pod->metadata.key();
  const auto before = value_of(pods_, key);
  if (!has_changed(change, before)) return;
  change.apply_to(pods_);
  const auto job_key = change.deleted ? std::nullopt : job_key_of_pod(*pod);
  const bool shed_marks = !change.deleted && before && before->metadata.uid == pod->metadata.uid &&
                          !is_managed(*pod) && job_keys_.contains(key);
  file_member(key, shed_marks ? job_keys_.at(key) : job_key, touched);
  for (const auto& copy : children_.observe(pod, !change.deleted && !job_key && may_be_child(*pod))) {
    std::ranges::move(children_.owners_of(*copy), std::back_inserter(touched));
    auto its_workloads = value_of(chains_, chain_named_by(*copy).value_or(Key{}));
    its_workloads.insert(workload_named_by(*copy).value_or(Key{}));
    for (const auto& each : its_workloads) {
      const auto workload = value_of(workloads_, each);
      if (auto job = workload ? job_key_of(*workload) : std::nullopt) touched.push_back(std::move(*job));
    }
  }
}

void JobIndex::file_member(const Key& pod, const std::optional<JobKey>& job_key, std::vector<JobKey>& touched) {
  const auto before = job_keys_.extract(pod);
  if (job_key) job_keys_.emplace(pod, *job_key);
  refile(members_, pod, before ? std::optional(before.mapped()) : std::nullopt, job_key, touched);
}

void JobIndex::observe(const Change& change, const Ref<OtherObject>& object, std::vector<JobKey>& touched) {
  const Subject subject{object->own_kind, object->metadata.key()};
  const auto before = value_of(others_, subject);
  if (!has_changed(change, before)) return;
  change.deleted ? (void)others_.erase(subject) : (void)others_.insert_or_assign(subject, object);
  children_.observe_owner(object->metadata, change.deleted);
  const auto* kind = kinds_.named(subject.kind);
  if (kind) touched.push_back({kind->type(), subject.key});
  if (const auto* owner = object->metadata.controller()) {
    const auto* parent = kinds_.of_type(type_of(owner->api_version, owner->kind));
    if (parent && parent->scaled_copy && parent->scaled_copy->kind == subject.kind)
      touched.push_back(key_of(*owner, subject.key.namespace_));
  }
  // The object may be the parent or the training runtime of a waiting job.
  if (!before || before->metadata.labels != object->metadata.labels ||
      (!kind && (change.deleted || before->metadata.generation != object->metadata.generation)))
    touch_waiting(touched);
  std::ranges::move(made_.observe(before, change.deleted ? nullptr : object), std::back_inserter(touched));
}

std::optional<JobKey> JobIndex::job_key_of_pod(const Pod& pod) const {
  if (!is_managed(pod)) return std::nullopt;
  const auto& metadata = pod.metadata;
  const auto parent = value_of(metadata.annotations, names::parent_annotation);
  if (const auto* kind = kinds_.of_framework(parent); kind && kind->is_set()) {
    const auto* owner = metadata.controller();
    auto name = value_of(metadata.labels, kind->gate->set_label);
    if (kind->gate->set_label.empty() && owner && owner->kind == kind->resource.name) name = owner->name;
    return name.empty() ? std::nullopt : std::optional(JobKey{kind->type(), {metadata.namespace_, name}});
  }
  // The Pod's parent has not labelled it for a queue or a group yet.
  if (!parent.empty() && !metadata.labels.contains(names::managed)) return std::nullopt;
  const auto group = group_name(metadata);
  return group.empty() ? JobKey{pod_type, metadata.key()}
                       : JobKey{pod_group_type, {metadata.namespace_, group}};
}

JobIndex::Parent JobIndex::parent_of(const Metadata& child) const {
  const auto* owner = child.controller();
  for (int depth = 0; owner && depth < most_ancestors; ++depth) {
    const auto type = type_of(owner->api_version, owner->kind);
    if (kinds_.is_external(type)) return Parent::Managed;
    const auto* kind = kinds_.of_type(type);
    if (kind ? !kind->is_watched() : !kinds_.is_made_by_jobs(type)) break;
    const auto parent = value_of(others_, Subject{owner->kind, {child.namespace_, owner->name}});
    if (!parent || parent->metadata.uid != owner->uid) return Parent::Unknown;
    if (kind && is_queued(parent->metadata, configuration_) &&
        (!kind->skip || DescribedJob(*kind, parent, others_).outline(configuration_).queued))
      return Parent::Managed;
    owner = parent->metadata.controller();
  }
  return Parent::None;
}

/// On a worker, the manager's next slice takes over the job's quota before the job is edited to name it.
std::vector<Key> JobIndex::admitted_copies_after(const Workload& slice) const {
  std::vector<Key> found;
  if (!is_elastic(slice.metadata) || !is_copy(slice.metadata)) return found;
  for (const auto& key : value_of(chains_, Key{slice.metadata.namespace_, chain_name(slice)})) {
    const auto& next = *workloads_.at(key);
    if (is_copy(next.metadata) && next.metadata.owner_references.empty() && next.status.admitted() &&
        predecessor_of(next) == slice.metadata.key())
      found.push_back(key);
  }
  return found;
}

std::vector<JobStep> JobIndex::adopt_copies(const SetOutline& set) const {
  std::vector<JobStep> steps;
  if (!is_copy(set.metadata()) || set.metadata().deletion_timestamp) return steps;
  constexpr std::int64_t most_waiting_groups = 1000;
  for (const auto& name : copied_workload_names(set, std::ssize(workloads_) + most_waiting_groups)) {
    const auto workload = value_of(workloads_, Key{set.metadata().namespace_, name});
    if (auto step =
            workload && may_adopt(set.metadata(), *workload) ? adopt_for_set(*workload, set) : std::nullopt)
      steps.push_back(std::move(*step));
  }
  return steps;
}

Workloads JobIndex::workloads_of(const JobKey& job, const std::string& claimed) const {
  auto keys = value_of(owned_, job);
  std::set<Key> successors;
  for (const auto& each : keys)
    std::ranges::move(admitted_copies_after(*workloads_.at(each)), std::inserter(successors, successors.end()));
  keys.merge(successors);
  if (!claimed.empty()) keys.insert({job.key.namespace_, claimed});
  Workloads found;
  for (const auto& each : keys) {
    if (auto workload = value_of(workloads_, each)) found.push_back(std::move(workload));
  }
  return found;
}

std::vector<Ref<Pod>> JobIndex::pods_of(const JobKey& job) const {
  Pods pods;
  for (const auto& member : value_of(members_, job)) pods.push_back(pods_.at(member));
  return pods;
}

SetOutline JobIndex::outline_with_children(const JobKind& kind, const Ref<OtherObject>& object,
                                           const Workloads& workloads) const {
  const DescribedJob job(kind, object, others_);
  auto outline = job.outline(configuration_);
  const auto made = made_.of(object->metadata);
  if (kind.reader == JobKind::Reader::RayService && !made.empty())
    outline.active = std::ranges::any_of(made, cluster_is_active);
  if (outline.ready) return outline;
  if (kind.reader == JobKind::Reader::AppWrapper) {
    const auto is_pending = [](const Ref<Pod>& pod) { return pod->status.phase == "Pending"; };
    outline.ready =
        only_later_stages_are_missing(made) && std::ranges::none_of(workloads, [&](const auto& each) {
          return std::ranges::any_of(children_.of(*each, object->metadata.uid), is_pending);
        });
  } else if (const auto& stages = job.stages(); stages.started > 0) {
    const auto overlooked = made_.ready_with_failed_indexes(workloads);
    outline.ready = overlooked > 0 && stages.settled + overlooked >= stages.started;
  }
  return outline;
}

std::optional<Time> JobIndex::cleanup_deadline(const JobOutline* job, const Workloads& workloads) const {
  const auto object = job ? Change{job->object}.as<OtherObject>() : nullptr;
  auto deadline = object ? redis_cleanup_deadline(*object) : std::nullopt;
  for (const auto& workload : workloads) {
    const auto* owner = workload->metadata.controller();
    if (!owner || workload->status.finished()) continue;
    for (const auto& made : made_.of({.namespace_ = workload->metadata.namespace_, .uid = owner->uid}))
      deadline = std::max(deadline, redis_cleanup_deadline(*made));
  }
  return deadline;
}

std::vector<JobStep> JobIndex::steps_for(const JobKey& key, const JobOutline* job, const Workloads& workloads,
                                         JobContext context) {
  const auto* kind = kinds_.of_type(key.type);
  if (kind) context.cleanup_until = cleanup_deadline(job, workloads);
  auto steps = next_job_steps(job, workloads, children_, memories_[key], context);
  if (!job && workloads.empty()) memories_.erase(key);
  if (!job || !kind || !named(kind->makes, "RayCluster")) return steps;
  if (!owned_.contains(key) && (!job->queued || !inputs_.manages(key.key.namespace_, configuration_)))
    return steps;
  std::optional<JobStep> step;
  if (kind->reader == JobKind::Reader::RayService) {
    step = next_ray_service_step(*job, made_.of(job->metadata()));
  } else if (job->queued && kinds_.named("RayCluster")) {
    // oncue may edit RayClusters only if their own framework is enabled.
    step = suspend_unadmitted_cluster(*job, workloads, made_.of(job->metadata()));
  }
  // Put this step first: of two edits of the RayService, only the first is sent.
  if (step) steps.insert(steps.begin(), std::move(*step));
  return steps;
}

std::vector<JobStep> JobIndex::steps_for_set(const JobKey& key, const SetOutline* set,
                                             const JobContext& context) const {
  const auto older = set ? older_workload_name(*set, configuration_) : "";
  auto steps = next_set_steps(set, pods_of(key), workloads_of(key, older), context);
  if (set) std::ranges::move(adopt_copies(*set), std::back_inserter(steps));
  return steps;
}

JobIndex::Reconciliation JobIndex::reconcile_job(const JobKey& key, const JobContext& context) {
  const auto* kind = kinds_.of_type(key.type);
  const auto other = kind ? value_of(others_, Subject{kind->resource.name, key.key}) : nullptr;
  const auto job = kind ? nullptr : value_of(jobs_, key.key);
  Reconciliation reconcile{.api_version = kind ? kind->resource.api_version : ""};
  if (other) reconcile.job = Object(other);
  if (job) reconcile.job = Object(job);
  const auto* metadata = reconcile.job ? &metadata_of(*reconcile.job) : nullptr;
  auto parent = Parent::None;
  if (metadata && !owned_.contains(key)) {
    if (!is_queued(*metadata, configuration_)) return reconcile;
    if (parent = parent_of(*metadata); parent == Parent::Managed) return reconcile;
  }
  const auto workloads = workloads_of(key, metadata ? prebuilt_workload_name(*metadata) : "");
  std::optional<SetOutline> outline;
  if (other) outline = outline_with_children(*kind, other, workloads);
  if (job) outline = SetOutline{outline_of(job, configuration_)};
  const auto* present = outline ? &*outline : nullptr;
  const bool is_set = kind && kind->is_set();
  if (parent == Parent::Unknown) {
    reconcile.steps.push_back(present && !is_set ? await_owner(*present, context)
                                                 : JobStep{.lacks_input = true});
  } else if (is_set) {
    reconcile.steps = steps_for_set(key, present, context);
  } else {
    reconcile.steps = steps_for(key, present, workloads, context);
  }
  return reconcile;
}

JobIndex::Reconciliation JobIndex::reconcile_pods(const JobKey& key, const JobContext& context) const {
  auto pods = pods_of(key);
  std::ranges::stable_sort(pods, {}, [](const Ref<Pod>& pod) {
    return std::pair(pod->metadata.creation_timestamp, pod->metadata.resource_version);
  });
  const auto group = key.type == pod_group_type ? key.key.name : "";
  const auto claimed = group.empty() && !pods.empty() ? prebuilt_workload_name(pods.front()->metadata) : group;
  return {next_group_steps(group, pods, workloads_of(key, claimed), context),
          pods.empty() ? std::nullopt : std::optional<Object>(pods.front())};
}

std::optional<Time> JobIndex::recorded_end(const JobKey& job, const std::optional<Object>& object,
                                           const End& report) const {
  const auto workload = value_of(workloads_, report.basis.key);
  const auto* owner = workload ? workload->metadata.controller() : nullptr;
  const bool is_pod = job.type == pod_type || job.type == pod_group_type;
  std::optional<Time> end;
  if (is_pod) {
    end = recorded_end_of(pods_of(job));
  } else if (object && owner && owner->uid == metadata_of(*object).uid &&
             !metadata_of(*object).deletion_timestamp) {
    const bool has_finished = report.reason == "Succeeded" || report.reason == "Failed";
    // A job that is still there has run on, whenever its Workload was deleted.
    if (!has_finished && !Change{*object}.as<Job>()) return std::nullopt;
    return recorded_end_of(*object);
  }
  return end || !workload ? end : workload->metadata.deletion_timestamp;
}

void JobIndex::note_unwritable(const JobKey& job, const Metadata& tried) {
  if (auto* memory = lookup(memories_, job); memory && memory->uid == tried.uid)
    memory->unwritable_at = tried.generation;
}

JobIndex::Reconciliation JobIndex::reconcile(const JobKey& job, Time now) {
  const JobContext context{inputs_, configuration_, now, costs_};
  const auto* kind = kinds_.of_type(job.type);
  Reconciliation reconcile;
  if (job.type == job_type || (kind && kind->is_watched())) {
    reconcile = reconcile_job(job, context);
  } else if (kinds_.gates_pods() && (job.type == pod_type || job.type == pod_group_type)) {
    reconcile = reconcile_pods(job, context);
  }
  const auto said = waiting_.extract(job);
  for (auto& step : reconcile.steps) {
    if (step.lacks_input) waiting_[job];
    if (!step.notice || step.edit) continue;
    auto& saying = waiting_[job];
    const bool repeated = contains(saying, *step.notice) || (said && contains(said.mapped(), *step.notice));
    saying.push_back(*step.notice);
    if (repeated) step.notice.reset();
  }
  return reconcile;
}

}  // namespace oncue
