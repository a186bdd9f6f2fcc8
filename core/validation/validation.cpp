#include "core/validation/validation.hpp"

#include "core/common/lookup.hpp"
#include "core/schema/patches.hpp"
#include "core/validation/admission.hpp"
#include "core/validation/rules.hpp"

namespace oncue {
namespace {

std::optional<std::string> errors_in(const Findings& findings) {
  if (findings.errors.empty()) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(findings.errors.size());
  for (const auto& [field, message] : findings.errors) parts.emplace_back(field).append(": ").append(message);
  return joined(parts, ", ");
}

void check_quotas(const std::vector<ResourceGroup>& groups, Findings& findings) {
  for (const auto& group : groups) {
    for (const auto& flavor : group.flavors) {
      for (const auto& resource : group.covered_resources) {
        if (!named(flavor.resources, resource))
          findings.refuse("spec.resourceGroups", flavor.name + " has no quota for " + resource);
      }
    }
  }
}

void check_admission(const Workload& workload, Findings& findings) {
  if (workload.spec.pod_sets.empty()) findings.refuse("spec.podSets", "there is none");
  const auto& admission = workload.status.admission;
  if (!admission) return;
  check_placements(*admission, findings);
  if (!std::ranges::is_permutation(admission->pod_set_assignments, workload.spec.pod_sets, {},
                                   &PodSetAssignment::name, &PodSet::name)) {
    findings.refuse("status.admission.podSetAssignments", "they are not those of spec.podSets");
  }
}

}  // namespace

std::optional<std::string> why_refused(const Object& object) {
  auto document = new_document(object);
  const Configuration defaults;
  Findings findings;
  admit_document(*find_kind(kind_of(object)), document, nullptr, {defaults}, findings);
  return errors_in(findings);
}

std::optional<std::string> why_status_refused(const Object& object, const Object& stored) {
  Findings findings;
  if (const auto workload = Change{object}.as<Workload>())
    check_rules(*workload, Change{stored}.as<Workload>().get(), findings);
  return errors_in(findings);
}

std::optional<std::string> why_unusable(const Object& object) {
  const Change change{object};
  Findings findings;
  if (const auto queue = change.as<ClusterQueue>()) check_quotas(queue->spec.resource_groups, findings);
  if (const auto workload = change.as<Workload>()) check_admission(*workload, findings);
  return errors_in(findings);
}

}  // namespace oncue
