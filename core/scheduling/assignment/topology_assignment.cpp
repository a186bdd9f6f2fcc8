#include "core/scheduling/assignment/topology_assignment.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

/// Sets `delayedTopologyRequest` in flavors with a ProvisioningRequest check, whose nodes may not exist yet.
void delay_provisioned(const CycleState& cycle, Admission& admission) {
  const auto& provisioned = cycle.tree().plan().members[cycle.queue.account].provisioned_flavors;
  for (const auto& gang : gangs_of(cycle.node_cache, admission, cycle.pending.footprint->needs())) {
    if (!provisioned.contains(gang.tree->flavor().metadata.name)) continue;
    for (const auto member : gang.members()) {
      admission.pod_set_assignments[member].delayed_topology_request = DelayedTopology::Pending;
    }
  }
}

/// Makes every workload that uses the gang's flavors and resources a candidate for preemption, because it may
/// be in the way on the nodes.
void contest(const CohortTree& tree, const Gang& gang, Nomination& nomination) {
  Admission part;
  for (const auto member : gang.members()) {
    part.pod_set_assignments.push_back(nomination.admission.pod_set_assignments[member]);
  }
  for (const auto& [slot, amount] : tree.claims(part)) nomination.need.contested.push_back(slot);
}

void report_shortage(const Shortage& shortage, Nomination& nomination) {
  const auto& pod_set = nomination.admission.pod_set_assignments[shortage.gang.workers].name;
  nomination.problems = {{pod_set, {shortage.problem}}};
  nomination.unresolvable = false;
}

}  // namespace

std::optional<Shortage> assign_topology(const CycleState& cycle, Nomination& nomination, Horizon horizon) {
  auto& admission = nomination.admission;
  delay_provisioned(cycle, admission);
  const auto place_in = [&](View view) {
    return place(cycle.node_cache, admission, cycle.pending.footprint->needs(), view);
  };
  const bool has_quota = nomination.mode == Mode::Fit;
  if (has_quota) {
    const auto shortage = place_in(horizon == Horizon::AfterEvictions ? View::Planned : View::Now);
    if (!shortage) return std::nullopt;
    contest(cycle.tree(), shortage->gang, nomination);
    report_shortage(*shortage, nomination);
  }
  if (auto shortage = place_in(View::Empty)) {
    if (!has_quota) report_shortage(*shortage, nomination);
    nomination.mode = Mode::Unfit;
    return shortage;
  }
  auto on_empty_nodes = admission;
  auto need = nomination.need;
  need.placeable = [&] { return !place_in(View::Planned); };
  nomination.victims = find_victims(cycle, need);
  const SimulatedEviction eviction(cycle.tree(), nomination.victims);
  auto shortage = place_in(View::Planned);
  nomination.mode = nomination.victims.empty() ? Mode::Blocked : Mode::Preempt;
  if (shortage) admission = std::move(on_empty_nodes);
  return shortage;
}

}  // namespace oncue
