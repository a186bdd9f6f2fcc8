#include "core/jobs/job_workload.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/keyed_lists.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

SetActiveDeadline active_deadline_of(const JobOutline& job) {
  return {job.active_deadline ? std::to_string(*job.active_deadline) : ""};
}

}  // namespace

bool JobInputs::observe(const Change& change) {
  return change.apply_to(namespaces) || change.apply_to(flavors) ||
         change.apply_to(workload_priority_classes) || change.apply_to(priority_classes);
}

bool JobInputs::manages(const std::string& namespace_name, const Configuration& configuration) const {
  const auto home = value_of(namespaces, Key{.name = namespace_name});
  return home && manages_namespace(home->metadata.labels, configuration);
}

Priority priority_of(const JobOutline& job, const JobInputs& inputs) {
  const auto from = []<class T>(const Objects<T>& classes, const char* group, const std::string& name) {
    const auto found = value_of(classes, Key{.name = name});
    return Priority{{{group, std::string(T::kind), name}}, found ? std::optional(found->value) : std::nullopt};
  };
  if (const auto name = value_of(job.metadata().labels, names::priority_class_label); !name.empty()) {
    return from(inputs.workload_priority_classes, names::kueue_group, name);
  }
  auto name = job.priority_class;
  for (const auto& pod_set : job.pod_sets) {
    if (name.empty()) name = pod_set.template_.spec.priority_class_name;
  }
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

std::string workload_name(const JobOutline& job, const std::string& suffix, const std::string& revision) {
  const auto name = job.metadata().name + suffix;
  // The Workloads of a set's copy are named after the set on the manager.
  const auto* original =
      is_copy(job.metadata()) ? lookup(job.metadata().annotations, names::origin_uid_annotation) : nullptr;
  auto identity = fmt::format("{}\n{}\n{}\n{}", job.kind(), group_of(job.api_version), name,
                              original ? *original : job.metadata().uid);
  if (!revision.empty()) identity += "\n" + revision;
  return fmt::format("{:.247}-{}", boost::to_lower_copy(std::string(job.kind())) + "-" + name,
                     short_digest(identity));
}

std::string shortened(const std::string& workload_name) {
  if (workload_name.size() <= longest_label_value) return workload_name;
  const auto digest = workload_name.substr(workload_name.rfind('-'));
  auto prefix = workload_name.substr(0, longest_label_value - digest.size());
  // A name cannot have a dash after a dot.
  if (prefix.ends_with('.')) prefix.pop_back();
  return prefix + digest;
}

Workload workload_for(const JobOutline& job, const Priority& priority, const Configuration& configuration) {
  const auto& metadata = job.metadata();
  const auto name = workload_name(job);
  Workload workload{{.name = configuration.short_workload_names ? shortened(name) : name,
                     .namespace_ = metadata.namespace_,
                     .labels = {{names::job_uid_label, metadata.uid}},
                     .finalizers = {names::in_use_finalizer},
                     .owner_references = {controlled_by(job.api_version, job.kind(), metadata)}},
                    {.priority_class_ref = priority.source, .priority = priority.value}};
  for (const auto& [label, value] : metadata.labels) {
    if (contains(configuration.integrations.label_keys_to_copy, label))
      workload.metadata.labels.emplace(label, value);
  }
  for (const auto& [annotation, value] : metadata.annotations) {
    if (annotation == names::gated_by_annotation || annotation == names::user_annotation ||
        annotation.starts_with(names::provisioning_parameter_prefix)) {
      workload.metadata.annotations.emplace(annotation, value);
    }
  }
  for (const auto& each : configuration.metrics.custom_labels) {
    const auto* value = lookup(metadata.annotations, each.source_annotation_key);
    if (value && each.source_kind == SourceKind::Workload)
      workload.metadata.annotations.emplace(each.source_annotation_key, *value);
  }
  active_deadline_of(job).apply_to(workload);
  description_of(job, configuration).apply_to(workload);
  return workload;
}

SetPodSets description_of(const JobOutline& job, const Configuration& configuration) {
  auto pod_sets = job.pod_sets;
  for (auto& each : pod_sets) {
    each.template_ = with_unique_keys(as_recorded(std::move(each.template_)));
    if (!configuration.partial_admission) each.min_count.reset();
  }
  return {queue_name(job.metadata()), std::move(pod_sets), time_limit(job.metadata())};
}

std::optional<JobControllerEdit> follow_active_deadline(const Workload& workload, const JobOutline& job) {
  auto wanted = active_deadline_of(job);
  if (wanted.seconds == value_of(workload.metadata.annotations, names::active_deadline_annotation))
    return std::nullopt;
  return Patch{workload, std::move(wanted)};
}

PodSetCounts min_pods_of(const JobOutline& job) {
  const auto text = boost::trim_copy(value_of(job.metadata().annotations, names::min_pods_annotation));
  const auto for_all = parse_integer<std::int32_t>(text);
  const auto listed = parse_counts(text).value_or(PodSetCounts{});
  PodSetCounts counts;
  for (const auto& pod_set : job.pod_sets) {
    const auto* own = lookup(listed, pod_set.name);
    if (const auto least = own ? *own : for_all.value_or(-1); least >= 0 && job.can_shrink(pod_set.name))
      counts[pod_set.name] = least;
  }
  return counts;
}

std::optional<JobControllerEdit> follow_min_pods(const Workload& workload, const JobOutline& job) {
  if (!job.elastic || job.obstacle || !is_elastic(workload.metadata) ||
      !prebuilt_workload_name(job.metadata()).empty())
    return std::nullopt;
  auto wanted = min_pods_of(job);
  if (wanted == min_pods_of(workload)) return std::nullopt;
  return Patch{workload, SetMinPods{std::move(wanted)}};
}

std::optional<JobControllerEdit> follow_class_and_gates(const Workload& workload, const JobOutline& job,
                                                        const JobInputs& inputs) {
  // Update the priority class first. Otherwise a workload whose gates are removed could be queued with its old
  // priority.
  const auto wanted = value_of(job.metadata().labels, names::priority_class_label);
  const auto& source = workload.spec.priority_class_ref;
  const bool has_class = source && source->kind == WorkloadPriorityClass::kind;
  const bool reclass = !wanted.empty() && (has_class ? source->name != wanted : !workload.status.reserved());
  if (const auto priority = reclass ? priority_of(job, inputs) : Priority{}; priority.value)
    return Patch{workload, SetPriorityClass{*priority.source}};
  auto gates = value_of(job.metadata().annotations, names::gated_by_annotation);
  // Gates cannot be added to a Workload, and Kueue copies none with its feature gate AdmissionGatedBy off.
  const auto* recorded = lookup(workload.metadata.annotations, names::gated_by_annotation);
  if (!recorded || gates == *recorded) return std::nullopt;
  return Patch{workload, SetAdmissionGates{std::move(gates)}};
}

}  // namespace oncue
