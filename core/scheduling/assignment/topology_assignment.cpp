#include "core/scheduling/assignment/topology_assignment.hpp"

#include "core/scheduling/cycle/node_shortages.hpp"
#include "core/topology/room_survey.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

/// Sets `delayedTopologyRequest` in flavors whose nodes may not exist yet, or are in a worker cluster.
void delay_placement(const CycleState& cycle, Admission& admission) {
  const auto& delayed = cycle.tree().plan().members[cycle.queue.account].delayed_flavors;
  for (const auto& gang : gangs_of(cycle.node_cache, admission, cycle.pending.footprint->needs())) {
    if (!delayed.contains(gang.tree->flavor().metadata.name)) continue;
    for (const auto member : gang.members()) {
      auto& assignment = admission.pod_set_assignments[member];
      if (assignment.count > 0) assignment.delayed_topology_request = DelayedTopology::Pending;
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

/// Whether `place` would succeed. For one gang without a leader that takes no placement.
bool is_placeable(const CycleState& cycle, const std::vector<GangRoom>& gangs, Admission& admission,
                  View view) {
  const bool each_has_room = std::ranges::all_of(gangs, [](const GangRoom& gang) {
    gang.survey->refresh();
    return gang.survey->has_room_for(gang.count);
  });
  if (!each_has_room || (gangs.size() == 1 && !gangs.front().survey->leader())) return each_has_room;
  return !place(cycle.node_cache, admission, cycle.pending.footprint->needs(), view);
}

}  // namespace

std::optional<Shortage> assign_topology(const CycleState& cycle, Nomination& nomination, Horizon horizon) {
  auto& admission = nomination.admission;
  const auto& needs = cycle.pending.footprint->needs();
  delay_placement(cycle, admission);
  const auto place_in = [&](View view) { return place(cycle.node_cache, admission, needs, view); };
  const auto survey_in = [&](View view) { return survey_gangs(cycle.node_cache, admission, needs, view); };
  const bool has_quota = nomination.mode == Mode::Fit;
  if (has_quota) {
    const auto shortage = place_in(horizon == Horizon::AfterEvictions ? View::Planned : View::Now);
    if (!shortage) return std::nullopt;
    contest(cycle.tree(), shortage->gang, nomination);
    report_shortage(*shortage, nomination);
  }
  const auto planned = survey_in(View::Planned);
  if (!is_placeable(cycle, survey_in(View::Empty), admission, View::Empty)) {
    auto shortage = place_in(View::Empty);
    if (!has_quota) report_shortage(*shortage, nomination);
    nomination.mode = Mode::Unfit;
    if (cycle.node_shortages) cycle.node_shortages->add(cycle, planned);
    return shortage;
  }
  bool lacked_room = has_quota;
  auto need = nomination.need;
  need.placeable = [&] {
    const bool placeable = is_placeable(cycle, planned, admission, View::Planned);
    lacked_room = lacked_room || !placeable;
    return placeable;
  };
  nomination.victims = find_victims(cycle, need);
  const SimulatedEviction eviction(cycle.tree(), nomination.victims);
  // A placement costs far more than knowing that there is one, and most blocked workloads have no use for it.
  const bool wants_placement = !nomination.victims.empty() || cycle.queue.keeps_room_when_blocked() ||
                               cycle.tree().planned.fits(cycle.queue.account, need.claims);
  const bool is_settled = !wants_placement && is_placeable(cycle, planned, admission, View::Planned);
  auto shortage = is_settled ? std::nullopt : place_in(View::Planned);
  nomination.mode = nomination.victims.empty() ? Mode::Blocked : Mode::Preempt;
  nomination.lacks_nodes = shortage.has_value();
  if (cycle.node_shortages && lacked_room) cycle.node_shortages->add(cycle, planned);
  // With less room on these nodes the search would go on to another flavor, where it might succeed.
  if (cycle.node_shortages && !shortage && cycle.queue.layout.offers_a_choice())
    cycle.node_shortages->mark_incomplete();
  return shortage;
}

}  // namespace oncue
