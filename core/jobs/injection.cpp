#include "core/jobs/injection.hpp"

#include <array>
#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/elastic.hpp"
#include "core/model/multikueue.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {
namespace {

std::optional<std::string> merge(Labels& into, const Labels& more, std::string_view field) {
  for (const auto& [key, value] : more) {
    if (const auto& present = into.emplace(key, value).first->second; present != value) {
      return fmt::format("{} {} cannot be both \"{}\" and \"{}\"", field, key, present, value);
    }
  }
  return std::nullopt;
}

/// A toleration without an operator has Equal.
Toleration spelled_out(Toleration toleration) {
  if (toleration.operator_.empty()) toleration.operator_ = "Equal";
  return toleration;
}

bool has_toleration(const std::vector<Toleration>& tolerations, const Toleration& wanted) {
  return std::ranges::find(tolerations, spelled_out(wanted), spelled_out) != tolerations.end();
}

}  // namespace

std::optional<std::string> merge(PodTemplateSpec& pods, const PodSetUpdate& update) {
  for (const auto& toleration : update.tolerations) {
    if (!has_toleration(pods.spec.tolerations, toleration)) pods.spec.tolerations.push_back(toleration);
  }
  if (auto clash = merge(pods.metadata.labels, update.labels, "label")) return clash;
  if (auto clash = merge(pods.metadata.annotations, update.annotations, "annotation")) return clash;
  return merge(pods.spec.node_selector, update.node_selector, "nodeSelector");
}

std::optional<std::vector<PodSetUpdate>> flavor_updates(const PodSetAssignment& assignment,
                                                        const Objects<ResourceFlavor>& flavors) {
  std::vector<PodSetUpdate> updates;
  for (const auto& [resource, name] : assignment.flavors) {
    const auto flavor = value_of(flavors, Key{.name = name});
    // The scheduler admits nothing to a flavor that has `oncue/hold` and has lost its finalizer. So the
    // admission is for the flavor's replacement, which has not been observed yet.
    if (!flavor || (flavor->metadata.annotations.contains(names::hold_annotation) &&
                    !contains(flavor->metadata.finalizers, names::in_use_finalizer)))
      return std::nullopt;
    if (named(updates, name)) continue;
    updates.push_back(
        {.name = name, .node_selector = flavor->spec.node_labels, .tolerations = flavor->spec.tolerations});
  }
  return updates;
}

void gate_for_placement(PodTemplateSpec& pods) {
  if (!named(pods.spec.scheduling_gates, names::topology_gate))
    pods.spec.scheduling_gates.push_back({names::topology_gate});
  auto& annotations = pods.metadata.annotations;
  if (!requests_topology(annotations)) annotations[names::unconstrained_topology_annotation] = "true";
}

std::optional<std::string> inject(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                                  const std::vector<PodSetUpdate>& of_flavors) {
  pods.metadata.annotations[names::workload_annotation] = workload.metadata.name;
  if (is_elastic(workload.metadata))
    pods.metadata.annotations[names::slice_name_annotation] = chain_name(workload);
  if (is_copy(workload.metadata)) pods.metadata.labels[names::worker_pod_label] = "true";
  for (const auto& [label, value] :
       Labels{{names::pod_set_label, pod_set},
              {names::local_queue_label, workload.spec.queue_name},
              {names::cluster_queue_label, workload.status.admission->cluster_queue}}) {
    if (value.size() <= longest_label_value) pods.metadata.labels[label] = value;
  }
  if (named(workload.status.admission->pod_set_assignments, pod_set)->topology_assignment)
    gate_for_placement(pods);
  for (const auto& update : of_flavors) {
    if (const auto clash = merge(pods, update)) return fmt::format("in flavor {}: {}", update.name, *clash);
  }
  for (const auto& check : workload.status.admission_checks) {
    const auto* update = named(check.pod_set_updates, pod_set);
    if (const auto clash = update ? merge(pods, *update) : std::nullopt) {
      return fmt::format("in admission check {}: {}", check.name, *clash);
    }
  }
  return std::nullopt;
}

bool has_admission_marks(const Labels& labels, const Labels& annotations) {
  return annotations.contains(names::workload_annotation) || labels.contains(names::pod_set_label);
}

bool is_injected(const PodTemplateSpec& pods) {
  return has_admission_marks(pods.metadata.labels, pods.metadata.annotations);
}

void omit_optional_marks(PodTemplateSpec& injected, const PodTemplateSpec& present) {
  if (!is_injected(present)) return;
  const auto omit = [](Labels& marks, const Labels& had, const char* name) {
    if (!had.contains(name)) marks.erase(name);
  };
  auto& [labels, annotations] = injected.metadata;
  omit(labels, present.metadata.labels, names::local_queue_label);
  omit(labels, present.metadata.labels, names::cluster_queue_label);
  omit(labels, present.metadata.labels, names::worker_pod_label);
  omit(annotations, present.metadata.annotations, names::index_offset_annotation);
  // The pod releaser finds a gated Pod's Workload by this annotation.
  if (!named(injected.spec.scheduling_gates, names::topology_gate))
    omit(annotations, present.metadata.annotations, names::workload_annotation);
  if (!present.metadata.annotations.contains(names::slice_name_annotation)) return;
  // An elastic job's template goes on naming the slice that started it.
  for (const auto* name : {names::workload_annotation, names::slice_name_annotation}) {
    if (const auto* value = lookup(present.metadata.annotations, name)) annotations[name] = *value;
  }
  // Kueue gates the RayCluster of a RayJob, and not the RayJob.
  if (!named(present.spec.scheduling_gates, names::elastic_gate))
    std::erase(injected.spec.scheduling_gates, Gate{names::elastic_gate});
}

void restore(PodTemplateSpec& pods, const PodTemplateSpec& recorded) {
  auto metadata = as_recorded(recorded).metadata;
  for (const auto& [label, value] : pods.metadata.labels) {
    if (contains(generated_job_labels, label)) metadata.labels[label] = value;
  }
  pods.metadata = std::move(metadata);
  pods.spec.node_selector = recorded.spec.node_selector;
  pods.spec.tolerations = recorded.spec.tolerations;
  pods.spec.scheduling_gates = recorded.spec.scheduling_gates;
}

void subtract_injection(PodTemplateSpec& pods, const PodTemplateSpec& recorded,
                        const PodTemplateSpec& injected) {
  const auto subtract = [](auto& present, const auto& before, const auto& after) {
    std::set added(after.begin(), after.end());
    for (const auto& each : before) added.erase(each);
    std::erase_if(present, [&](const auto& each) { return added.contains(each); });
  };
  subtract(pods.metadata.labels, recorded.metadata.labels, injected.metadata.labels);
  subtract(pods.metadata.annotations, recorded.metadata.annotations, injected.metadata.annotations);
  subtract(pods.spec.node_selector, recorded.spec.node_selector, injected.spec.node_selector);
  subtract(pods.spec.tolerations, recorded.spec.tolerations, injected.spec.tolerations);
  subtract(pods.spec.scheduling_gates, recorded.spec.scheduling_gates, injected.spec.scheduling_gates);
}

PodTemplateSpec as_recorded(PodTemplateSpec pods) {
  for (const auto* label : generated_job_labels) {
    if (std::string_view(label) != job_name_label) pods.metadata.labels.erase(label);
  }
  for (const auto* label :
       {names::pod_set_label, names::local_queue_label, names::cluster_queue_label, names::worker_pod_label}) {
    pods.metadata.labels.erase(label);
  }
  pods.metadata.annotations.erase(names::slice_name_annotation);
  if (pods.metadata.annotations.erase(names::workload_annotation) > 0)
    std::erase(pods.spec.scheduling_gates, Gate{names::topology_gate});
  return pods;
}

bool has_same_metadata(const PodTemplateSpec& left, const PodTemplateSpec& right) {
  const auto own = [](const PodTemplateSpec& pods) {
    auto metadata = as_recorded({pods.metadata}).metadata;
    // Kueue records this label only with its feature gate PropagateBatchJobLabelsToWorkload.
    metadata.labels.erase(job_name_label);
    return metadata;
  };
  return own(left) == own(right);
}

}  // namespace oncue
