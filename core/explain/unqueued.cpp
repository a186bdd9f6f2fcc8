#include "core/explain/unqueued.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/jobs/pod_facts.hpp"

namespace oncue {
namespace {

std::optional<Summary> lack_of_class(const ClusterView& view, const Job& job) {
  const auto name = value_of(job.metadata.labels, names::priority_class_label);
  const auto classes = view.all<WorkloadPriorityClass>();
  std::vector<std::string_view> known;
  known.reserve(classes.size());
  for (const auto& each : classes) known.emplace_back(each->metadata.name);
  if (name.empty() || contains(known, name) || !job.spec.suspend || !needs_admission(job, view.configuration))
    return std::nullopt;
  const auto meant = likely_meant(name, known);
  return {{Subject{Job::kind, job.metadata.key()}.text() + " is not queued yet",
           fmt::format("its WorkloadPriorityClass {} does not exist{}", name,
                       meant.empty() ? "" : fmt::format("; did you mean {}?", meant)),
           fmt::format("not before its label {} names a class that exists", names::priority_class_label)}};
}

}  // namespace

std::map<Key, IncompleteGroup> incomplete_groups(const ClusterView& view, const std::string& namespace_name) {
  std::map<Key, IncompleteGroup> groups;
  for (const auto& pod : view.all<Pod>(namespace_name)) {
    const Key key{pod->metadata.namespace_, is_waiting(*pod) ? group_name(pod->metadata) : ""};
    if (key.name.empty() || view.workloads.contains(key)) continue;
    auto& group = groups[key];
    ++group.pods;
    group.wanted = std::max(group.wanted, group_size(pod->metadata).value_or(0));
    if (!group.first || pod->metadata.creation_timestamp < group.first->metadata.creation_timestamp)
      group.first = pod;
  }
  std::erase_if(groups, [](const auto& entry) { return entry.second.pods >= entry.second.wanted; });
  return groups;
}

std::optional<Summary> why_unqueued(const ClusterView& view, const std::string& kind, const Key& key) {
  if (const auto job = means_kind(kind, Job::kind) ? value_of(view.jobs, key) : nullptr)
    return lack_of_class(view, *job);
  const auto* pod = means_kind(kind, Pod::kind) ? lookup(view.surroundings, Subject{Pod::kind, key}) : nullptr;
  if (!pod) return std::nullopt;
  const auto name = group_name(metadata_of(*pod));
  const auto group = value_of(incomplete_groups(view, key.namespace_), Key{key.namespace_, name});
  if (!group.first) return std::nullopt;
  return {{subject_of(*pod).text() + " is not queued yet",
           fmt::format("its Pod group {} has only {} of its {} Pods", name, group.pods, group.wanted),
           "not before the others are created"}};
}

}  // namespace oncue
