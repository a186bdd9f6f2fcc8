#include "core/jobs/job_workload.hpp"

#include <fmt/core.h>

#include "core/jobs/injection.hpp"
#include "core/model/digest.hpp"
#include "core/model/lookup.hpp"
#include "core/topology/annotations.hpp"

namespace oncue {
namespace {

bool same_containers(const PodSpec& left, const PodSpec& right) {
  return left.containers == right.containers && left.init_containers == right.init_containers;
}

}  // namespace

bool JobInputs::observe(const Change& change) {
  return change.apply_to(namespaces) || change.apply_to(flavors) ||
         change.apply_to(workload_priority_classes) || change.apply_to(priority_classes);
}

Priority priority_of(const Job& job, const JobInputs& inputs) {
  const auto from = []<class T>(const Objects<T>& classes, const char* group, const std::string& name) {
    const auto found = value_of(classes, Key{.name = name});
    return Priority{{{group, std::string(T::kind), name}}, found ? std::optional(found->value) : std::nullopt};
  };
  if (const auto name = value_of(job.metadata.labels, names::priority_class_label); !name.empty()) {
    return from(inputs.workload_priority_classes, names::kueue_group, name);
  }
  auto name = job.spec.template_.spec.priority_class_name;
  if (name.empty()) {
    // Where a race has made several defaults, Kubernetes takes the lowest.
    const PriorityClass* lowest = nullptr;
    for (const auto& [key, each] : inputs.priority_classes) {
      if (each->global_default && (!lowest || each->value < lowest->value)) lowest = each.get();
    }
    if (!lowest) return {.value = 0};
    name = lowest->metadata.name;
  }
  return from(inputs.priority_classes, "scheduling.k8s.io", name);
}

std::string workload_name(const Job& job) {
  const auto identity = fmt::format("Job\nbatch\n{}\n{}", job.metadata.name, job.metadata.uid);
  return fmt::format("job-{:.243}-{}", job.metadata.name, short_digest(identity));
}

PodSet pod_set_of(const Job& job) {
  auto topology = requested_topology(job.spec.template_.metadata.annotations);
  topology.pod_index_label = names::job_index_label;
  return {.name = main_pod_set,
          .count = job.spec.pod_count(),
          .min_count = min_parallelism(job),
          .template_ = as_recorded(job.spec.template_),
          .topology_request = std::move(topology)};
}

Workload workload_for(const Job& job, const Priority& priority, const Configuration& configuration) {
  Workload workload{{.name = workload_name(job),
                     .namespace_ = job.metadata.namespace_,
                     .labels = {{names::job_uid_label, job.metadata.uid}},
                     .finalizers = {names::in_use_finalizer},
                     .owner_references = {controlled_by(job_api_version, Job::kind, job.metadata)}},
                    {.queue_name = queue_name(job),
                     .pod_sets = {pod_set_of(job)},
                     .priority_class_ref = priority.source,
                     .priority = priority.value,
                     .maximum_execution_time_seconds = time_limit(job)}};
  for (const auto& [label, value] : job.metadata.labels) {
    if (contains(configuration.integrations.label_keys_to_copy, label))
      workload.metadata.labels.emplace(label, value);
  }
  for (const auto& [annotation, value] : job.metadata.annotations) {
    if (annotation == names::gated_by_annotation ||
        annotation.starts_with(names::provisioning_parameter_prefix)) {
      workload.metadata.annotations.emplace(annotation, value);
    }
  }
  return workload;
}

bool describes(const Workload& workload, const Job& job) {
  if (workload.spec.pod_sets.size() != 1 || workload.spec.maximum_execution_time_seconds != time_limit(job))
    return false;
  const auto& recorded = workload.spec.pod_sets.front();
  const auto& pods = job.spec.template_;
  if (recorded.min_count != min_parallelism(job) || !same_containers(recorded.template_.spec, pods.spec))
    return false;
  const bool prebuilt = !prebuilt_workload_name(job).empty();
  if (!prebuilt && workload.spec.queue_name != queue_name(job) && !workload.status.evicted() &&
      !workload.status.admitted())
    return false;
  if (is_injected(pods) && recorded.min_count) return job.spec.pod_count() <= recorded.count;
  if (job.spec.pod_count() != recorded.count) return false;
  return prebuilt || is_injected(pods) ||
         (recorded.template_.spec == pods.spec && recorded.template_.metadata == as_recorded(pods).metadata);
}

std::optional<Key> job_of(const Workload& workload) {
  const auto& metadata = workload.metadata;
  if (const auto* owner = metadata.controller()) {
    if (owner->kind != Job::kind || owner->api_version != job_api_version) return std::nullopt;
    return Key{metadata.namespace_, owner->name};
  }
  const bool orphan = metadata.owner_references.empty() && metadata.labels.contains(names::job_uid_label) &&
                      contains(metadata.finalizers, names::in_use_finalizer);
  return orphan ? std::optional(Key{metadata.namespace_, "/" + metadata.name}) : std::nullopt;
}

}  // namespace oncue
