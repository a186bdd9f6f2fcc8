#include "core/simulation/fake_pods.hpp"

#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {
namespace {

std::int32_t pods_to_run(const Job& job) {
  const bool stopped = job.spec.suspend || job.status.ending() || job.metadata.deletion_timestamp ||
                       job.spec.managed_by == names::multikueue_controller;
  return stopped ? 0 : std::min(job.spec.pod_count(), most_played_pods);
}

std::string name_prefix(const Job& job) {
  const auto revision = is_elastic(job.metadata) ? "" : std::to_string(job.metadata.generation);
  return fmt::format("{}-{}-", job.metadata.name, short_digest(job.metadata.uid + revision));
}

/// Empty unless the Job wants a Pod of that name.
std::optional<std::int64_t> index_of(const Job& job, const std::string& name) {
  const auto prefix = name_prefix(job);
  const auto index = name.starts_with(prefix) ? parse_integer(name.substr(prefix.size())) : std::nullopt;
  return index < pods_to_run(job) ? index : std::nullopt;
}

Pod new_pod(const Job& job, const Key& key, std::int64_t index) {
  const auto& pods = job.spec.template_;
  Pod pod{{.name = key.name,
           .namespace_ = key.namespace_,
           .labels = pods.metadata.labels,
           .annotations = pods.metadata.annotations,
           .owner_references = {controlled_by(job_api_version, Job::kind, job.metadata)}},
          pods.spec};
  if (job.spec.completion_mode == "Indexed")
    pod.metadata.labels[names::job_index_label] = std::to_string(index);
  return pod;
}

StandInEdit in_phase(Pod pod, std::string phase) {
  pod.status.phase = std::move(phase);
  return SetStatus<Pod>{std::move(pod)};
}

/// Only for an elastic Job, whose status cannot tell whether its admitted Pods are ready.
std::optional<StandInEdit> show_readiness(const Job& job, const Pod& pod) {
  if (!is_elastic(job.metadata) || job.status.ready == 0 || holds(pod.status.conditions, "Ready"))
    return std::nullopt;
  auto next = pod;
  set_condition(next.status.conditions, "Ready", {true}, pod.metadata.creation_timestamp,
                pod.metadata.generation);
  return SetStatus<Pod>{std::move(next)};
}

std::optional<StandInEdit> bind(Pod pod, const Objects<Node>& nodes, Binder& binder) {
  pod.spec.node_name = binder.choose(pod, nodes);
  if (pod.spec.node_name.empty()) return std::nullopt;
  return Update<Pod>{std::move(pod)};
}

}  // namespace

std::vector<Key> pods_wanted(const Job& job) {
  std::vector<Key> keys(static_cast<std::size_t>(pods_to_run(job)),
                        {job.metadata.namespace_, name_prefix(job)});
  for (std::size_t index = 0; index < keys.size(); ++index) keys[index].name += std::to_string(index);
  return keys;
}

std::optional<StandInEdit> play_pod(const Job& job, const Key& key, const Pod* pod, const Objects<Node>& nodes,
                                    Binder& binder) {
  const auto index = index_of(job, key.name);
  if (!pod) return index ? std::optional<StandInEdit>(Create<Pod>{new_pod(job, key, *index)}) : std::nullopt;
  if (pod->metadata.deletion_timestamp || pod->ended()) return std::nullopt;
  if (const auto* ending = job.status.ending())
    return in_phase(*pod, ending->type == "Complete" ? "Succeeded" : "Failed");
  if (job.spec.suspend && job.status.active > 0) return std::nullopt;
  const auto& node_name = pod->spec.node_name;
  const bool placed = requests_topology(pod->metadata.annotations);
  const auto node = value_of(nodes, Key{.name = node_name});
  if (!index || (placed && !node_name.empty() && (!node || !node->ready()))) return Delete<Pod>{*pod};
  if (!pod->spec.scheduling_gates.empty()) return std::nullopt;
  if (pod->status.phase == "Running") return show_readiness(job, *pod);
  return placed && node_name.empty() ? bind(*pod, nodes, binder) : in_phase(*pod, "Running");
}

}  // namespace oncue
