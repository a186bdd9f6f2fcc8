#include "core/jobs/job_templates.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/pod_costs.hpp"

namespace oncue {
namespace {

bool is_prebuilt(const JobOutline& job) { return !prebuilt_workload_name(job.metadata()).empty(); }

std::int32_t granted_count(const Workload& workload, const PodSet& recorded) {
  return named(workload.status.admission->pod_set_assignments, recorded.name)->count.value_or(recorded.count);
}

void restore_pod_set(PodSet& pod_set, const PodSet* recorded, const JobOutline& job, const Workload& workload,
                     const JobContext& context) {
  auto& pods = pod_set.template_;
  if (is_injected(pods)) {
    restore(pods, recorded ? recorded->template_ : as_recorded(pods));
    if (recorded && pod_set.min_count) pod_set.count = std::max(pod_set.count, recorded->count);
  } else if (recorded && workload.status.admitted()) {
    auto injected = recorded->template_;
    if (!prepare(injected, workload, recorded->name, value_of(job.index_offsets, pod_set.name), context.inputs))
      subtract_injection(pods, recorded->template_, injected);
    if (pod_set.min_count && pod_set.count == granted_count(workload, *recorded))
      pod_set.count = recorded->count;
  }
}

bool has_same_images(const PodSpec& left, const PodSpec& right) {
  const auto same = [](const auto& ours, const auto& theirs) {
    return std::ranges::equal(ours, theirs, {}, &Container::image, &Container::image);
  };
  return same(left.containers, right.containers) && same(left.init_containers, right.init_containers);
}

bool describes_pod_set(const Workload& workload, const JobOutline& job, std::size_t index,
                       const JobContext& context) {
  const auto& recorded = workload.spec.pod_sets[index];
  auto present = job.pod_sets[index];
  if (recorded.min_count != present.min_count || (!is_prebuilt(job) && recorded.name != present.name))
    return false;
  const auto& was = recorded.template_;
  const auto same_cost = [&] {
    return costs_the_same(was.spec, present.template_.spec, workload.metadata.namespace_, context);
  };
  const bool runs = workload.status.admitted() && !job.suspended;
  if (runs || is_injected(present.template_)) {
    const auto most = runs ? granted_count(workload, recorded) : recorded.count;
    return (recorded.min_count ? present.count <= most : present.count == recorded.count) && same_cost();
  }
  restore_pod_set(present, &recorded, job, workload, context);
  if (present.count != recorded.count) return false;
  if (is_prebuilt(job)) return has_same_images(was.spec, present.template_.spec) && same_cost();
  return was.spec == present.template_.spec && was.metadata == as_recorded(present.template_).metadata;
}

}  // namespace

std::vector<PodSet> restored_pod_sets(const JobOutline& job, const Workload& workload,
                                      const JobContext& context) {
  auto pod_sets = job.pod_sets;
  const auto& records = workload.spec.pod_sets;
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    // A prebuilt Workload may name its pod sets differently.
    const bool by_position = is_prebuilt(job) && index < records.size();
    restore_pod_set(pod_sets[index], by_position ? &records[index] : named(records, pod_sets[index].name), job,
                    workload, context);
  }
  return pod_sets;
}

std::optional<JobStep> inject_admission(std::vector<PodSet>& pod_sets, const JobOutline& job,
                                        const Workload& workload, const JobContext& context) {
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    auto& pod_set = pod_sets[index];
    const auto& recorded = workload.spec.pod_sets[index];
    if (auto instead = prepare(pod_set.template_, workload, recorded.name,
                               value_of(job.index_offsets, pod_set.name), context.inputs))
      return instead;
    if (pod_set.min_count && job.suspended) pod_set.count = granted_count(workload, recorded);
  }
  return std::nullopt;
}

bool describes(const Workload& workload, const JobOutline& job, const JobContext& context) {
  const auto& [metadata, spec, status] = workload;
  if (spec.maximum_execution_time_seconds != time_limit(job.metadata())) return false;
  // A running job stays in the queue that admitted it. A job that is being evicted keeps its Workload too, and
  // changes queue once its quota is released.
  const bool stays = is_prebuilt(job) || (status.admitted() && (status.evicted() || !job.suspended));
  if (!stays && spec.queue_name != queue_name(job.metadata())) return false;
  if (spec.pod_sets.size() != job.pod_sets.size()) return false;
  for (std::size_t index = 0; index < spec.pod_sets.size(); ++index) {
    if (!describes_pod_set(workload, job, index, context)) return false;
  }
  return true;
}

}  // namespace oncue
