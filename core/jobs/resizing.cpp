#include "core/jobs/resizing.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_templates.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

std::int32_t reclaimed_in(const Workload& slice, const PodSet& pod_set) {
  return pod_set.count - slice.pods_needed(pod_set);
}

/// Fewer than its count asks for, if it has grown by one step.
std::int32_t pods_held(const Workload& slice, const PodSet& pod_set) {
  const auto* assignment = named(slice.status.admission->pod_set_assignments, pod_set.name);
  return std::min(slice.pods_needed(pod_set), assignment->count.value_or(pod_set.count));
}

/// A slice gets its predecessor's extension of the time limit when it is created, so a later one needs a new
/// slice.
bool can_replace(const Workload& slice, const Workload& current) {
  const auto* extension = lookup(current.metadata.annotations, names::extension_annotation);
  return std::ranges::equal(slice.spec.pod_sets, current.spec.pod_sets, {}, &PodSet::name, &PodSet::name) &&
         (!extension || *extension == value_of(slice.metadata.annotations, names::extension_annotation));
}

/// No edit if the slice has these pod sets.
JobStep resize_slice(const Workload& slice, std::vector<PodSet> pod_sets) {
  if (std::ranges::equal(pod_sets, slice.spec.pod_sets, {}, &PodSet::count, &PodSet::count)) return {};
  PodSetCounts counts;
  for (const auto& pod_set : pod_sets) counts[pod_set.name] = pod_set.count;
  const auto& spec = slice.spec;
  return {
      .edit = Patch{slice, SetPodSets{spec.queue_name, std::move(pod_sets), spec.maximum_execution_time_seconds,
                                      value_of(slice.metadata.annotations, names::containers_annotation)}},
      .notice = {{"UpdatedWorkload",
                  fmt::format("Resized Workload {} to {}", slice.metadata.name, describe_counts(counts))}}};
}

}  // namespace

bool Resizing::applies(const JobOutline& job, const Slices& slices) {
  const auto* slice = slices.current;
  return slice && slice->status.reserved() && !slice->status.finished() && !job.obstacle &&
         slice->spec.pod_sets.size() == job.pod_sets.size();
}

Resizing::Resizing(const JobOutline& job, const Slices& slices, const Pods& pods, const JobContext& context,
                   PodPlan& plan)
    : job_(job), slices_(slices), current_(*slices.current), pods_(pods), context_(context), plan_(plan) {
  const auto targets = shrink_target_of(current_);
  auto sorted = by_pod_set(current_, pods, context, plan);
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const auto& own = job.pod_sets[index];
    const auto& recorded = current_.spec.pod_sets[index];
    const auto* done = named(job.reclaimable, own.name);
    const auto wanted = std::clamp(own.count - (done ? done->count : 0), 0, own.count);
    const auto* target = lookup(targets, recorded.name);
    sizes_.push_back({own.count, wanted, pods_held(current_, recorded),
                      target ? std::min(wanted, *target) : wanted, target != nullptr,
                      std::move(sorted[index])});
  }
}

JobOutline Resizing::sized_like(const Workload& slice) const {
  auto part = job_;
  part.reclaimable.clear();
  for (std::size_t index = 0; index < sizes_.size(); ++index) {
    const auto& size = sizes_[index];
    const auto count = part.pod_sets[index].count = slice.spec.pod_sets[index].count;
    if (!part.pod_sets_in_kueue.empty()) part.pod_sets_in_kueue[index].count = count;
    if (size.wanted < size.count)
      part.reclaimable.push_back({part.pod_sets[index].name, count - std::max(size.wanted, size.running())});
  }
  return part;
}

JobOutline Resizing::admitted_part() const {
  // A Workload from before the job could be elastic cannot be resized, and is replaced like any other.
  if (!is_elastic(current_.metadata)) return job_;
  auto part = sized_like(current_);
  // Reclaimable Pods are subtracted from the count, so they must not be reported for one that is changing.
  if (lowered_pod_sets() != current_.spec.pod_sets.list()) part.reclaimable.clear();
  part.ready = is_ready();
  return part;
}

bool Resizing::is_ready() const {
  const auto differs = [](const Size& size) { return size.wanted != size.held || size.is_preempted; };
  if (job_.ready || std::ranges::none_of(sizes_, differs)) return job_.ready;
  if (pods_.empty()) return holds(current_.status.conditions, names::pods_ready);
  return std::ranges::all_of(sizes_, [](const Size& size) {
    return count_ready(size.pods.running) >= std::min(size.allowed, size.held);
  });
}

std::vector<PodSet> Resizing::lowered_pod_sets() const {
  auto pod_sets = current_.spec.pod_sets.list();
  // A manager gives the job its new size only after this slice is admitted, when it makes the job name it.
  if (is_copy(current_.metadata) && prebuilt_workload_name(job_.metadata()) != current_.metadata.name)
    return pod_sets;
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    const auto& size = sizes_[index];
    // `reclaimablePods` cannot fall while quota is held, so the count goes on including them.
    const auto reclaimed = reclaimed_in(current_, pod_sets[index]);
    const auto least = std::max(size.allowed, size.running()) + reclaimed;
    pod_sets[index].count =
        std::min(size.held + reclaimed, size.is_preempted ? least : std::max(least, size.count));
  }
  return pod_sets;
}

std::vector<PodSet> Resizing::waiting_pod_sets(const Workload& slice) const {
  auto pod_sets = slice.spec.pod_sets.list();
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    const auto& size = sizes_[index];
    // One pod set may shrink as another grows. The slice must cover its Pods until they have gone.
    const auto count =
        std::max(size.count, std::max(size.wanted, size.running()) + reclaimed_in(slice, pod_sets[index]));
    pod_sets[index].count = slice.status.reserved() ? std::min(count, pod_sets[index].count) : count;
  }
  return pod_sets;
}

void Resizing::follow_waiting(const Workload& slice) const {
  // It has no Pods of its own to wait for.
  if (slice.status.reserved() && slice.status.evicted())
    return plan_.add({.reports = {Stopped{Basis::of(slice)}}});
  if (!slice.spec.active)
    plan_.warn("GrowthDeactivated", fmt::format("It cannot grow, because its larger Workload {} is "
                                                "deactivated; set spec.active to true there, or delete it",
                                                slice.metadata.name));
  if (auto step = resize_slice(slice, waiting_pod_sets(slice)); step.edit) return plan_.add(std::move(step));
  plan_.add({follow_class_and_gates(slice, job_, context_.inputs)});
  plan_.add({follow_active_deadline(slice, job_)});
  plan_.add({follow_min_pods(slice, job_)});
  plan_.add({.reports = report_progress(slice, sized_like(slice), context_).reports});
}

void Resizing::grow(const Workloads& known) const {
  const bool is_larger = std::ranges::any_of(sizes_, [](const Size& size) { return size.wanted > size.held; });
  if (const auto* slice = slices_.waiting) {
    // A worker may have moved the job to the slice already, so that is made smaller instead of dropped.
    if ((is_larger || is_on_worker(*slice)) && can_replace(*slice, current_)) return follow_waiting(*slice);
    return plan_.add(drop_slice(*slice, "It no longer needs the larger Workload " + slice->metadata.name));
  }
  if (!is_larger || !current_.status.admitted() || !current_.spec.active || !slices_.has_only_current() ||
      std::ranges::any_of(sizes_, &Size::is_preempted))
    return;
  auto whole = job_;
  whole.pod_sets = restored_pod_sets(job_, original_of(job_, current_, slices_.first), context_);
  for (std::size_t index = 0; index < sizes_.size(); ++index) {
    whole.pod_sets[index].count = std::max(sizes_[index].count, sizes_[index].running());
    whole.pod_sets[index].topology_request = current_.spec.pod_sets[index].topology_request;
  }
  plan_.add(create_slice(whole, &current_, known, context_));
}

void Resizing::shrink_for_preemptor() const {
  const auto targets = shrink_target_of(current_);
  if (targets.empty()) return;
  const Notice notice{
      "Shrinking", fmt::format("Shrinking to {} to make room for another workload. It then queues to grow back",
                               describe_counts(targets))};
  plan_.add({.notice = notice});
  // A Job counts a deleted Pod as failed, so it has only `hold_parallelism` for as long as that works.
  if (job_.kind() == Job::kind && job_.indivisible.empty()) return;
  for (const auto& size : sizes_) {
    for (const auto& pod : size.is_preempted ? surplus_pods(size.pods, size.allowed) : Pods{})
      plan_.remove(*pod, notice);
  }
}

void Resizing::ungate() const {
  if (job_.suspended) return ungate_side_jobs(current_, pods_, context_, plan_);
  for (std::size_t index = 0; index < sizes_.size(); ++index) {
    const auto& size = sizes_[index];
    const auto& pod_set = current_.spec.pod_sets[index];
    auto most = std::min(size.allowed, size.held);
    // The waiting slice may be admitted at any moment, and may have fewer Pods in this pod set.
    if (const auto* next = slices_.waiting ? named(slices_.waiting->spec.pod_sets, pod_set.name) : nullptr)
      most = std::min(most, slices_.waiting->pods_needed(*next));
    ungate_pods(current_, pod_set, size.pods, most, context_, plan_);
  }
}

void Resizing::plan_steps(const Workloads& known) const {
  if (is_elastic(current_.metadata)) {
    plan_.add(resize_slice(current_, lowered_pod_sets()));
    // Whoever builds a job's Workloads also builds its slices.
    if (prebuilt_workload_name(job_.metadata()).empty()) grow(known);
  }
  if (!current_.status.admitted()) return;
  shrink_for_preemptor();
  ungate();
}

std::optional<JobStep> Resizing::hold_parallelism() const {
  const auto job = Change{job_.object}.as<Job>();
  const auto& size = sizes_.front();
  if (!job || !size.is_preempted || size.held <= size.allowed) return std::nullopt;
  if (job->spec.parallelism <= size.allowed || surplus_pods(size.pods, size.allowed).empty()) return JobStep{};
  return JobStep{Patch{*job, SetParallelism{size.allowed, std::to_string(wanted_parallelism(*job))}}};
}

JobStep restore_parallelism(const JobOutline& job) {
  const auto batch = Change{job.object}.as<Job>();
  if (!batch || job.ending || !batch->metadata.annotations.contains(names::wanted_parallelism_annotation))
    return {};
  return {Patch{*batch, SetParallelism{wanted_parallelism(*batch), ""}}};
}

}  // namespace oncue
