#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/validation/rules.hpp"

// The declared objects themselves are validated by `plan_sync`, and their errors appear in the status.
namespace oncue {
namespace {

void check_name(const Metadata& metadata, Findings& findings) {
  if (metadata.name == declaration_name) return;
  findings.warnings.push_back(fmt::format("only the object named \"{}\" is acted on", declaration_name));
}

template <class T>
void check_unique(const std::vector<T>& objects, const char* path, Findings& findings) {
  std::set<std::string> seen;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    const auto& name = objects[index].metadata.name;
    const auto at = item_path(path, index) + ".metadata.name";
    if (name.empty()) findings.refuse(at, "Required value");
    if (!seen.insert(name).second) findings.refuse(at, fmt::format("Duplicate value: \"{}\"", name));
  }
}

void check_queue(const DeclaredQueue& queue, Findings& findings) {
  const auto path = entry_path("spec.clusterQueues", queue.name) + ".spec";
  if (!queue.spec.namespace_selector) {
    findings.warnings.push_back(
        fmt::format("without {}.namespaceSelector no namespace may use the queue; {{}} lets all in", path));
  }
  for (const auto& group : queue.spec.resource_groups) {
    for (const auto& flavor : group.flavors) {
      for (const auto& quota : flavor.resources) {
        if (contains(group.covered_resources, quota.name)) continue;
        findings.warnings.push_back(fmt::format(
            "{}: the quota of {} in flavor {} is left out, because it is not among coveredResources", path,
            quota.name, flavor.name));
      }
    }
  }
}

}  // namespace

void check_rules(const KaiwoQueueConfig& declaration, const KaiwoQueueConfig* /*before*/, Findings& findings) {
  check_name(declaration.metadata, findings);
  check_unique(declaration.spec.topologies, "spec.topologies", findings);
  check_unique(declaration.spec.workload_priority_classes, "spec.workloadPriorityClasses", findings);
  for (const auto& queue : declaration.spec.cluster_queues) check_queue(queue, findings);
  const auto* way = lookup(declaration.metadata.annotations, names::replacement_annotation);
  if (way && *way != names::drain_hold && *way != names::waiting_hold) {
    findings.refuse(entry_path("metadata.annotations", names::replacement_annotation),
                    R"(Invalid value: must be "wait" or "drain")");
  }
}

void check_rules(const KaiwoConfig& settings, const KaiwoConfig* /*before*/, Findings& findings) {
  check_name(settings.metadata, findings);
}

}  // namespace oncue
