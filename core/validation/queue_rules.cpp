#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/quota/catalog.hpp"
#include "core/schema/formats.hpp"
#include "core/validation/rules.hpp"

namespace oncue {
namespace {

struct QuotaHolder {
  /// Null if there is a parent cohort to borrow from or lend to. Otherwise the unset field that would name one.
  const char* missing_parent = nullptr;
  bool is_queue = false;
};

void check_quota(const ResourceQuota& quota, const std::string& path, QuotaHolder holder, Findings& findings) {
  for (const auto& [name, limit] :
       {std::pair{".borrowingLimit", quota.borrowing_limit}, {".lendingLimit", quota.lending_limit}}) {
    if (!limit || !holder.missing_parent) continue;
    findings.refuse(path + name, fmt::format("Invalid value: needs a cohort above; set {} or remove the limit",
                                             holder.missing_parent));
  }
  if (holder.is_queue && quota.lending_limit > quota.nominal_quota) {
    findings.refuse(path + ".lendingLimit", "Invalid value: must be at most nominalQuota");
  }
}

void check_flavor(const FlavorQuotas& flavor, const std::vector<std::string>& covered, const std::string& path,
                  QuotaHolder holder, Findings& findings) {
  if (flavor.resources.size() != covered.size()) {
    return findings.refuse(path + ".resources",
                           "Invalid value: must have one entry for each of coveredResources");
  }
  for (std::size_t index = 0; index < covered.size(); ++index) {
    const auto& quota = flavor.resources[index];
    const auto at = item_path(path + ".resources", index);
    if (quota.name != covered[index]) {
      findings.refuse(
          at + ".name",
          fmt::format("Invalid value: \"{}\": must be \"{}\", to follow the order of coveredResources",
                      quota.name, covered[index]));
    }
    check_quota(quota, at, holder, findings);
  }
}

void check_groups(const std::vector<ResourceGroup>& groups, QuotaHolder holder, Findings& findings) {
  std::set<std::string> resources;
  std::set<std::string> flavors;
  const auto once = [&](std::set<std::string>& seen, const std::string& name, const std::string& path) {
    if (!seen.insert(name).second)
      findings.refuse(path, fmt::format("Duplicate value: \"{}\": may be in only one resource group", name));
  };
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const auto& group = groups[index];
    const auto path = item_path("spec.resourceGroups", index);
    for (std::size_t each = 0; each < group.covered_resources.size(); ++each) {
      once(resources, group.covered_resources[each], item_path(path + ".coveredResources", each));
    }
    for (std::size_t each = 0; each < group.flavors.size(); ++each) {
      const auto at = item_path(path + ".flavors", each);
      once(flavors, group.flavors[each].name, at + ".name");
      check_flavor(group.flavors[each], group.covered_resources, at, holder, findings);
    }
    if (holder.is_queue && group.flavors.size() * group.covered_resources.size() > 512) {
      findings.refuse(path, "Too many: its flavors times its resources must be at most 512");
    }
  }
  if (holder.is_queue && std::max(resources.size(), flavors.size()) > 256) {
    findings.refuse("spec.resourceGroups", "Too many: must have at most 256 flavors and 256 resources in all");
  }
}

void check_weight(const FairSharing& sharing, Findings& findings) {
  if (sharing.weight.billionths() == 1)
    findings.refuse("spec.fairSharing.weight", "Invalid value: must be 0, or above 1n");
}

void check_selector(const LabelSelector& selector, Findings& findings) {
  for (std::size_t index = 0; index < selector.match_expressions.size(); ++index) {
    const auto& requirement = selector.match_expressions[index];
    const bool takes_values = requirement.operator_ == Operator::In || requirement.operator_ == Operator::NotIn;
    if (takes_values != requirement.values.empty()) continue;
    findings.refuse(item_path("spec.namespaceSelector.matchExpressions", index) + ".values",
                    "Invalid value: must be given for In and NotIn, and for no other operator");
  }
}

/// Skips a rule if neither it nor the queue's flavors changed, so that an old mistake blocks no unrelated edit.
void check_on_flavors(const ClusterQueueSpec& spec, const ClusterQueueSpec* before, Findings& findings) {
  const auto flavors = flavor_names(spec);
  const auto& rules = spec.admission_checks_strategy.admission_checks;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    if (before && contains(before->admission_checks_strategy.admission_checks, rules[index]) &&
        std::ranges::is_permutation(flavor_names(*before), flavors))
      continue;
    for (const auto& name : rules[index].on_flavors) {
      if (contains(flavors, name)) continue;
      findings.refuse(item_path("spec.admissionChecksStrategy.admissionChecks", index) + ".onFlavors",
                      fmt::format("Unsupported value: \"{}\": must be one of the queue's flavors", name));
    }
  }
}

void check_taints(const std::vector<Taint>& taints, Findings& findings) {
  std::set<std::pair<std::string, std::string>> seen;
  for (std::size_t index = 0; index < taints.size(); ++index) {
    const auto path = item_path("spec.nodeTaints", index);
    if (const auto problem = format_problem("labelValue", taints[index].value))
      findings.refuse(path + ".value", fmt::format("Invalid value: {}", *problem));
    if (!seen.emplace(taints[index].key, taints[index].effect).second)
      findings.refuse(path, "Duplicate value: another taint has this key and effect");
  }
}

}  // namespace

void check_rules(const ResourceFlavor& flavor, const ResourceFlavor* before, Findings& findings) {
  const auto& spec = flavor.spec;
  check_tolerations(spec.tolerations, "spec.tolerations", findings);
  check_taints(spec.node_taints, findings);
  if (!spec.topology_name.empty() && spec.node_labels.empty()) {
    findings.refuse("spec.nodeLabels",
                    "Required value: at least one nodeLabel is required when topology is set");
  }
  if (!before || before->spec.topology_name.empty()) return;
  const auto fixed = [&](bool same, const char* subject) {
    if (!same)
      findings.refuse("spec", fmt::format("Invalid value: {} immutable when topologyName is set", subject));
  };
  fixed(spec.node_labels == before->spec.node_labels, "nodeLabels are");
  fixed(spec.tolerations == before->spec.tolerations, "tolerations are");
  fixed(spec.topology_name == before->spec.topology_name, "topologyName is");
}

void check_rules(const Topology& topology, const Topology* /*before*/, Findings& findings) {
  std::set<std::string> seen;
  for (const auto& level : topology.spec.levels) {
    if (seen.contains(names::hostname_label)) {
      return findings.refuse("spec.levels",
                             fmt::format("Invalid value: {} must be the last level", names::hostname_label));
    }
    if (!seen.insert(level.node_label).second)
      findings.refuse("spec.levels", fmt::format("Duplicate value: \"{}\"", level.node_label));
  }
}

void check_rules(const ClusterQueue& queue, const ClusterQueue* before, Findings& findings) {
  const auto& spec = queue.spec;
  if (before && before->spec == spec) return;
  check_groups(spec.resource_groups, {spec.cohort_name.empty() ? "spec.cohortName" : nullptr, true}, findings);
  check_weight(spec.fair_sharing, findings);
  check_selector(spec.namespace_selector.value_or(LabelSelector{}), findings);
  check_on_flavors(spec, before ? &before->spec : nullptr, findings);
  if (spec.preemption.reclaim_within_cohort == PreemptionPolicy::Never &&
      spec.preemption.borrow_within_cohort.policy != PreemptionPolicy::Never) {
    findings.refuse("spec.preemption",
                    "Invalid value: borrowWithinCohort needs a reclaimWithinCohort other than Never");
  }
  const auto& fungibility = spec.flavor_fungibility;
  if (fungibility.preference && (fungibility.when_can_borrow != FungibilityPolicy::TryNextFlavor ||
                                 fungibility.when_can_preempt != FungibilityPolicy::TryNextFlavor)) {
    findings.refuse("spec.flavorFungibility.preference",
                    "Invalid value: needs whenCanBorrow and whenCanPreempt to be TryNextFlavor");
  }
  if (!spec.namespace_selector) {
    findings.warnings.emplace_back(
        "without spec.namespaceSelector no namespace may use this queue; {} lets all in");
  }
}

void check_rules(const Cohort& cohort, const Cohort* /*before*/, Findings& findings) {
  check_weight(cohort.spec.fair_sharing, findings);
  check_groups(cohort.spec.resource_groups, {cohort.spec.parent_name.empty() ? "spec.parentName" : nullptr},
               findings);
}

void check_rules(const AdmissionCheck& check, const AdmissionCheck* /*before*/, Findings& findings) {
  if (check.spec.controller_name.empty()) findings.refuse("spec.controllerName", "Required value");
  const auto& name = check.spec.controller_name;
  if (const auto meant = likely_meant(name, {names::multikueue_controller, names::provisioning_controller});
      !meant.empty() && meant != name)
    findings.warnings.push_back(
        fmt::format("spec.controllerName: oncue does not act on \"{}\"; did you mean \"{}\"?", name, meant));
}

}  // namespace oncue
