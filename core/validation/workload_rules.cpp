#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/elastic.hpp"
#include "core/validation/multikueue_rules.hpp"
#include "core/validation/rules.hpp"

namespace oncue {
namespace {

constexpr auto fixed_while_reserved = "Invalid value: field is immutable while the workload holds quota";

void check_spec(const WorkloadSpec& spec, Findings& findings) {
  for (std::size_t index = 0; index < spec.pod_sets.size(); ++index) {
    const auto& pod_set = spec.pod_sets[index];
    const auto path = item_path("spec.podSets", index);
    if (pod_set.min_count > pod_set.count)
      findings.refuse(path + ".minCount", "Invalid value: must be at most count");
    check_pod(pod_set.template_.spec, path + ".template.spec", findings);
  }
  if (std::ranges::count_if(spec.pod_sets, [](const PodSet& each) { return each.min_count.has_value(); }) > 1) {
    findings.refuse("spec.podSets", "Invalid value: at most one pod set can have a minCount");
  }
  if (named(spec.preemption_gates, ""))
    findings.refuse("spec.preemptionGates", "Required value: each gate needs a name");
  const auto& source = spec.priority_class_ref;
  if (source && !spec.priority)
    findings.refuse("spec.priority", "Required value: must be set with priorityClassRef");
  if (source && (source->group == names::kueue_group) != (source->kind == WorkloadPriorityClass::kind)) {
    findings.refuse("spec.priorityClassRef.kind",
                    fmt::format("Invalid value: group {} has no kind {}", source->group, source->kind));
  }
}

void check_admission(const Admission& admission, Findings& findings) {
  check_placements(admission, findings);
  for (const auto& assignment : admission.pod_set_assignments) {
    const auto pods = assignment.count.value_or(0);
    for (const auto& [resource, amount] : assignment.resource_usage) {
      const auto unit = resource == "cpu" ? Quantity::thousandths(1) : Quantity::of(1);
      if (pods == 0 || amount.rounded_up_to(unit).billionths() % (unit * pods).billionths() == 0) continue;
      findings.refuse(
          entry_path(entry_path("status.admission.podSetAssignments", assignment.name) + ".resourceUsage",
                     resource),
          "Invalid value: must be a multiple of count");
    }
  }
}

void check_status(const Workload& workload, Findings& findings) {
  const auto& [metadata, spec, status] = workload;
  if (holds(status.conditions, names::quota_reserved) && !status.admission) {
    findings.refuse("status.admission", "Required value: must be set while QuotaReserved is True");
  }
  if (status.admission && !std::ranges::is_permutation(status.admission->pod_set_assignments, spec.pod_sets, {},
                                                       &PodSetAssignment::name, &PodSet::name)) {
    findings.refuse("status.admission.podSetAssignments",
                    "Invalid value: must have one entry for each of spec.podSets");
  }
  for (const auto& check : status.admission_checks) {
    for (const auto& update : check.pod_set_updates) {
      const auto path = entry_path("status.admissionChecks", check.name) + ".podSetUpdates";
      if (!named(spec.pod_sets, update.name))
        findings.refuse(path, fmt::format("Not found: no pod set \"{}\"", update.name));
      check_tolerations(update.tolerations, path + ".tolerations", findings);
    }
  }
}

void check_reclaimable(const Workload& workload, const Workload& before, Findings& findings) {
  if (workload.status.reclaimable_pods == before.status.reclaimable_pods) return;
  for (const auto& done : workload.status.reclaimable_pods) {
    if (const auto* pod_set = named(workload.spec.pod_sets, done.name); pod_set && done.count <= pod_set->count)
      continue;
    findings.refuse(entry_path("status.reclaimablePods", done.name),
                    "Invalid value: must name a pod set, and at most its count");
  }
  if (!workload.status.reserved() || !before.status.reserved()) return;
  for (const auto& pod_set : workload.spec.pod_sets) {
    if (workload.pods_needed(pod_set) <= before.pods_needed(pod_set)) continue;
    findings.refuse(entry_path("status.reclaimablePods", pod_set.name),
                    "Invalid value: cannot fall while the workload holds quota");
  }
}

bool keeps_priority_source(const std::optional<PriorityClassRef>& source,
                           const std::optional<PriorityClassRef>& before) {
  return source == before ||
         (source && before && source->kind == before->kind && source->kind == WorkloadPriorityClass::kind);
}

PodSet without_containers(PodSet pod_set) {
  pod_set.template_.spec.containers.clear();
  pod_set.template_.spec.init_containers.clear();
  pod_set.template_.verbatim.clear();
  return pod_set;
}

/// The earlier pod sets, with the counts that an elastic Workload has lowered since.
std::vector<PodSet> shrunk_like(const Workload& before, const Workload& workload) {
  auto pod_sets = before.spec.pod_sets.list();
  for (auto& each : pod_sets) {
    const auto* now = is_elastic(workload.metadata) ? named(workload.spec.pod_sets, each.name) : nullptr;
    if (now) each.count = std::min(each.count, now->count);
  }
  return pod_sets;
}

bool keeps_pod_sets(const Workload& workload, const Workload& before, bool by_oncue) {
  const auto& pod_sets = workload.spec.pod_sets;
  if (pod_sets == before.spec.pod_sets) return true;
  const auto allowed = shrunk_like(before, workload);
  return pod_sets.list() == allowed ||
         (by_oncue && std::ranges::equal(pod_sets, allowed, {}, without_containers, without_containers));
}

void check_pod_set_updates(const Workload& workload, const Workload& before, Findings& findings) {
  for (const auto& check : workload.status.admission_checks) {
    const auto* old = named(before.status.admission_checks, check.name);
    if (old && old->state == CheckState::Ready && check.state == CheckState::Ready &&
        old->pod_set_updates != check.pod_set_updates) {
      findings.refuse(entry_path("status.admissionChecks", check.name) + ".podSetUpdates",
                      "Invalid value: field is immutable while the check is Ready");
    }
  }
}

void check_while_reserved(const Workload& workload, const Workload& before, bool by_oncue, Findings& findings) {
  const auto fixed = [&](bool same, const char* field) {
    if (!same) findings.refuse(field, fixed_while_reserved);
  };
  const auto& spec = workload.spec;
  fixed(keeps_pod_sets(workload, before, by_oncue), "spec.podSets");
  if (!workload.status.reserved()) return;
  fixed(spec.queue_name == before.spec.queue_name, "spec.queueName");
  fixed(!workload.status.admitted() || !before.status.admitted() ||
            spec.maximum_execution_time_seconds == before.spec.maximum_execution_time_seconds,
        "spec.maximumExecutionTimeSeconds");
  fixed(keeps_priority_source(spec.priority_class_ref, before.spec.priority_class_ref),
        "spec.priorityClassRef");
  auto moved = *before.status.admission;
  moved.place_like(*workload.status.admission);
  fixed(workload.status.admission == moved, "status.admission");
}

}  // namespace

void check_rules(const Workload& workload, const Workload* before, Findings& findings, bool by_oncue) {
  check_admission_annotations(workload.metadata, before ? &before->metadata : nullptr, findings);
  if (!before || before->spec != workload.spec) check_spec(workload.spec, findings);
  if (!before && is_elastic(workload.metadata) &&
      std::ranges::any_of(workload.spec.pod_sets,
                          [](const PodSet& each) { return each.min_count.has_value(); }))
    findings.refuse("spec.podSets",
                    "Invalid value: an elastic Workload cannot use partial admission; remove minCount");
  if (!before || before->spec.pod_sets != workload.spec.pod_sets)
    check_topology_requests(workload.spec.pod_sets.list(), findings);
  check_status(workload, findings);
  check_worker_names(workload, before, findings);
  const auto& admission = workload.status.admission;
  if (admission && (!before || admission != before->status.admission)) check_admission(*admission, findings);
  if (before) check_pod_set_updates(workload, *before, findings);
  if (before) check_reclaimable(workload, *before, findings);
  if (before && before->status.reserved()) check_while_reserved(workload, *before, by_oncue, findings);
}

}  // namespace oncue
