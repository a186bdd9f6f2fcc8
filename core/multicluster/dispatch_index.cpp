#include "core/multicluster/dispatch_index.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/multicluster/dispatch_steps.hpp"
#include "core/multicluster/nomination.hpp"
#include "core/schema/codec.hpp"

namespace oncue {
namespace {

/// A store may list a kind as empty while its API server starts, and tries again sooner than this.
constexpr Seconds listing_delay{15};

bool concerns_dispatcher(const Workload& workload) {
  const auto& status = workload.status;
  if (const auto* ending = if_true(status.conditions, names::finished))
    return ending->reason == names::slice_replaced && !status.cluster_name.empty();
  return status.reserved() && (!status.admission_checks.empty() || !status.cluster_name.empty());
}

JobKey key_for(const Workload& workload) {
  return job_key_of(workload).value_or(JobKey{std::string(Workload::kind), workload.metadata.key()});
}

}  // namespace

DispatchIndex::DispatchIndex(const Configuration& configuration, Time now)
    : configuration_(configuration), kinds_(configuration), workers_(now + listing_delay) {}

std::vector<std::string_view> DispatchIndex::kinds() const {
  std::vector all{Workload::kind, AdmissionCheck::kind, MultiKueueConfig::kind, MultiKueueCluster::kind};
  for (const auto& kind : kinds_.all()) {
    all.push_back(lasting_name(kind.resource.name));
    for (const auto& read : kind.description ? kind.description->reads : std::vector<Kind>{})
      all.push_back(lasting_name(read.name));
  }
  return all;
}

std::vector<Kind> DispatchIndex::worker_kinds() const {
  std::vector all{*find_kind(Workload::kind)};
  for (const auto& kind : kinds_.all()) all.push_back(kind.resource);
  return all;
}

JobKey DispatchIndex::job_of(const Key& workload) const {
  const auto* original = lookup(workloads_, workload);
  return original ? key_for(**original) : JobKey{std::string(Workload::kind), workload};
}

JobKey DispatchIndex::job_of(const DispatchedKind& kind, const Metadata& object) {
  const auto group = kind.is_pod() ? group_name(object) : "";
  return group.empty() ? JobKey{kind.type(), object.key()} : JobKey{pod_group_type, {object.namespace_, group}};
}

DispatchIndex::Jobs DispatchIndex::observe_workload(const Ref<Workload>& workload, bool deleted) {
  const auto key = workload->metadata.key();
  const bool is_kept = !deleted && concerns_dispatcher(*workload);
  if (!is_kept && !workloads_.contains(key)) return {};
  Jobs touched{job_of(key)};
  erase_in(owned_, touched.front(), key);
  Change{workload, !is_kept}.apply_to(workloads_);
  touched.push_back(job_of(key));
  if (is_kept) owned_[touched.back()].insert(key);
  return touched;
}

DispatchIndex::Jobs DispatchIndex::observe(const Change& change) {
  if (const auto workload = change.as<Workload>()) return observe_workload(workload, change.deleted);
  const auto subject = subject_of(change.object);
  const auto other = change.as<OtherObject>();
  const auto* kind = kinds_.named(subject.kind);
  if (!kind) {
    change.deleted ? (void)runtimes_.erase(subject) : (void)runtimes_.insert_or_assign(subject, other);
    return {};
  }
  const auto job = job_of(*kind, metadata_of(change.object));
  const auto* filed = lookup(jobs_, job);
  const auto* known = filed && !change.deleted ? lookup(*filed, subject.key) : nullptr;
  if (known && metadata_of(*known).resource_version == metadata_of(change.object).resource_version) return {};
  Jobs touched;
  if (auto before = kind->is_pod() ? pod_jobs_.extract(subject.key) : decltype(pod_jobs_)::node_type{}) {
    erase_in(jobs_, before.mapped(), subject.key);
    touched.push_back(std::move(before.mapped()));
  }
  const auto batch = change.as<Job>();
  const auto pod = change.as<Pod>();
  const bool is_ours = pod ? awaits_admission(*pod)
                           : kind->is_set() || (batch ? batch->spec.managed_by : kind->manager_of(*other)) ==
                                                   names::multikueue_controller;
  if (is_ours && !change.deleted) {
    jobs_[job].insert_or_assign(subject.key, change.object);
    if (pod) pod_jobs_.emplace(subject.key, job);
  } else {
    erase_in(jobs_, job, subject.key);
  }
  touched.push_back(job);
  std::erase_if(touched, [&](const JobKey& each) { return !owned_.contains(each); });
  return touched;
}

DispatchIndex::Jobs DispatchIndex::observe(const std::string& cluster, const Change& change, Time now) {
  const auto subject = subject_of(change.object);
  if (const auto copy = change.as<Workload>()) {
    change.deleted ? erase_in(copies_, subject.key, cluster) : (void)(copies_[subject.key][cluster] = copy);
    const auto original = change.deleted ? value_of(workloads_, subject.key) : nullptr;
    if (original && !original->status.admitted() &&
        (contains(original->status.nominated_cluster_names, cluster) ||
         original->status.cluster_name == cluster))
      hold_back(job_of(subject.key), cluster, subject, now);
    return {job_of(subject.key)};
  }
  const auto copy = change.as<OtherObject>();
  const auto job = job_of(*kinds_.named(subject.kind), copy->metadata);
  // What a job's controller creates may have the job's labels, as a RayJob's RayCluster has.
  if (!change.deleted && !copy->metadata.controller()) {
    job_copies_[job][cluster][subject.key] = copy;
    return {job};
  }
  auto* copies = lookup(job_copies_, job);
  if (!copies) return {};
  if (erase_in(*copies, cluster, subject.key); copies->empty()) job_copies_.erase(job);
  if (subject.kind == Pod::kind) hold_back(job, cluster, subject, now);
  return {job};
}

/// Something on the worker may go on deleting a copy, or making it useless. Only the first is replaced at once.
void DispatchIndex::hold_back(const JobKey& job, const std::string& cluster, const Subject& subject, Time now) {
  auto* memory = lookup(memories_, job);
  if (!memory) return;
  auto& write = memory->writes[{cluster, subject}];
  if (write.losses++ > 0)
    write.not_before = now + backoff(Seconds(1), std::chrono::minutes(5), write.losses - 1);
}

void DispatchIndex::forget(const std::string& cluster) {
  for (auto& [key, copies] : copies_) copies.erase(cluster);
  for (auto& [key, copies] : job_copies_) copies.erase(cluster);
  std::erase_if(copies_, [](const auto& entry) { return entry.second.empty(); });
  std::erase_if(job_copies_, [](const auto& entry) { return entry.second.empty(); });
  for (auto& [job, memory] : memories_) {
    std::erase_if(memory.writes, [&](const auto& entry) { return entry.first.first == cluster; });
    for (auto& [name, attempt] : memory.attempts) {
      attempt.read_after_end.clear();
      if (attempt.survey) attempt.survey->awaited.erase(cluster);
    }
  }
}

DispatchIndex::Jobs DispatchIndex::all_jobs() const {
  Jobs all;
  for (const auto& entry : owned_) all.push_back(entry.first);
  for (const auto& entry : job_copies_) all.push_back(entry.first);
  for (const auto& entry : memories_) all.push_back(entry.first);
  for (const auto& entry : copies_) {
    if (!workloads_.contains(entry.first)) all.push_back(job_of(entry.first));
  }
  return all;
}

ByCluster<Ref<Workload>> DispatchIndex::copies_of(const Key& workload) const {
  auto copies = value_of(copies_, workload);
  std::erase_if(copies, [this](const auto& entry) {
    return workers_.is_for_another(entry.second->metadata, entry.first);
  });
  return copies;
}

ByCluster<Objects<OtherObject>> DispatchIndex::copies_of(const JobKey& job) const {
  auto copies = value_of(job_copies_, job);
  for (auto& held : copies)
    std::erase_if(held.second, [&](const auto& entry) {
      return workers_.is_for_another(entry.second->metadata, held.first);
    });
  std::erase_if(copies, [](const auto& entry) { return entry.second.empty(); });
  return copies;
}

bool DispatchIndex::has_copies_on(const std::string& cluster) const {
  const auto is_there = [&](const auto& entry) { return copies_of(entry.first).contains(cluster); };
  return std::ranges::any_of(copies_, is_there) || std::ranges::any_of(job_copies_, is_there) ||
         std::ranges::any_of(workloads_, [&](const auto& entry) {
           return entry.second->status.cluster_name == cluster && !entry.second->status.finished();
         });
}

DispatchSteps DispatchIndex::reconcile(const JobKey& job, Time now,
                                       std::function<bool(const Subject&)> is_status_refused) {
  DispatchView view{.key = job,
                    .kind = kinds_.of(job),
                    .job_copies = copies_of(job),
                    .workers = workers_,
                    .runtimes = runtimes_,
                    .configuration = configuration_,
                    .now = now,
                    .is_status_refused = std::move(is_status_refused)};
  for (const auto& key : value_of(owned_, job)) view.originals.push_back({workloads_.at(key), copies_of(key)});
  if (const auto* objects = view.originals.empty() ? nullptr : lookup(jobs_, job)) {
    for (const auto& [key, object] : *objects) view.jobs.emplace(key, as_other(object));
  }
  if (job.type == Workload::kind && !workloads_.contains(job.key)) view.orphans = copies_of(job.key);
  auto steps = next_dispatch_steps(view, memories_[job]);
  tidy(job, view);
  return steps;
}

void DispatchIndex::tidy(const JobKey& job, const DispatchView& view) {
  auto& memory = memories_.at(job);
  std::erase_if(memory.attempts, [&](const auto& entry) {
    return !workloads_.contains({job.key.namespace_, entry.first});
  });
  std::erase_if(memory.synced, [&](const auto& entry) { return !view.jobs.contains(entry.first); });
  std::erase_if(memory.avoided,
                [&](const auto& entry) { return entry.second.second <= view.now || !jobs_.contains(job); });
  if (view.originals.empty()) memory.foreign_manager.reset();
  const bool has_copies = !view.job_copies.empty() || copies_.contains(job.key);
  std::erase_if(memory.writes, [&](const auto& entry) {
    const auto& write = entry.second;
    return !write.is_in_flight &&
           ((!write.refusal && write.losses == 0) || (view.originals.empty() && !has_copies));
  });
  if (memory.attempts.empty() && memory.writes.empty() && memory.avoided.empty() &&
      (view.originals.empty() || !view.kind))
    memories_.erase(job);
}

void DispatchIndex::settle(const JobKey& job, const std::string& cluster, const Subject& subject,
                           const std::optional<std::string>& problem, Time now) {
  auto& write = memories_[job].writes[{cluster, subject}];
  write.is_in_flight = false;
  if (!problem) return write.refusal.reset();
  const auto earlier = write.refusal.value_or(WriteRefusal{.first = now});
  write.refusal = {*problem, earlier.first, now, earlier.count + 1};
  write.not_before = now + backoff(Duration(20), Seconds(30), write.refusal->count);
}

void DispatchIndex::take_read(const JobKey& job, const Change& current) {
  auto* memory = lookup(memories_, job);
  if (!memory || current.deleted || jobs_.contains(job)) return;
  const auto batch = current.as<Job>();
  memory->foreign_manager =
      batch ? batch->spec.managed_by : kinds_.of(job)->manager_of(*current.as<OtherObject>());
}

bool DispatchIndex::is_waiting(const Key& workload) const {
  const auto original = value_of(workloads_, workload);
  return original && !original->status.evicted() &&
         (original->status.cluster_name.empty() || predecessor_of(*original));
}

Survey* DispatchIndex::survey_of(const Key& workload) {
  auto* memory = lookup(memories_, job_of(workload));
  auto* attempt = memory ? lookup(memory->attempts, workload.name) : nullptr;
  return attempt ? attempt->survey.get() : nullptr;
}

bool DispatchIndex::awaits_estimate(const Key& workload, const std::string& cluster) {
  const auto* survey = is_waiting(workload) ? survey_of(workload) : nullptr;
  return survey && survey->awaited.contains(cluster);
}

DispatchIndex::Jobs DispatchIndex::take_estimate(const Key& workload, const std::string& cluster,
                                                 StartEstimate estimate, Time now) {
  auto* survey = survey_of(workload);
  if (!survey) return {};
  oncue::take_estimate(*survey, cluster, std::move(estimate), now);
  return {job_of(workload)};
}

}  // namespace oncue
