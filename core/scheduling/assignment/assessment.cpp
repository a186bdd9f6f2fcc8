#include "core/scheduling/assignment/assessment.hpp"

#include <limits>

#include "core/common/lookup.hpp"
#include "core/scheduling/assignment/flavor_match.hpp"
#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {
namespace {

/// What one pod set, with its fewest pods, asks of one resource group.
struct GroupRequest {
  std::size_t pod_set = 0;
  /// By covered resource.
  std::vector<Quantity> amounts;
  /// By flavor: `FlavorFull` if the pods could use it, and otherwise why they cannot.
  std::vector<FlavorProblem> flavors;

  bool can_use(std::size_t flavor) const { return std::holds_alternative<reason::FlavorFull>(flavors[flavor]); }
  bool must_use(std::size_t flavor) const {
    for (std::size_t each = 0; each < flavors.size(); ++each) {
      if (can_use(each) != (each == flavor)) return false;
    }
    return true;
  }
};

FlavorProblem standing_problem(const CycleState& cycle, const ResourceGroup& group, const GroupRequest& request,
                               const std::string& flavor) {
  const auto& tree = cycle.tree();
  const auto& needs = cycle.pending.footprint->needs()[request.pod_set];
  if (const auto* bar = cycle.bar_from(flavor)) return *bar;
  if (auto problem = tie_to_other_flavors(*cycle.pending.footprint, request.pod_set, group, flavor))
    return std::move(*problem);
  if (auto problem = unsuitability(cycle.queue, cycle.node_cache, needs, flavor)) return std::move(*problem);
  reason::FlavorFull full{flavor};
  for (std::size_t at = 0; at < request.amounts.size(); ++at) {
    const auto& resource = group.covered_resources[at];
    const auto amount = request.amounts[at];
    const auto ceiling = tree.planned.ceiling(cycle.queue.account, *tree.slot(flavor, resource));
    if (amount > ceiling) return reason::ExceedsCapacity{flavor, resource, amount, ceiling};
    if (!amount.is_zero()) full.resources.push_back(resource);
  }
  const auto& member = tree.plan().members[cycle.queue.account];
  if (member.placed_flavors.contains(flavor) && !member.delayed_flavors.contains(flavor)) {
    full.pods_to_place = cycle.pending.footprint->pod_sets()[request.pod_set].min_count;
    if (needs.topology) full.required_level = needs.topology->required;
  }
  return full;
}

std::vector<GroupRequest> requests_of(const CycleState& cycle, const ResourceGroup& group) {
  const auto& pod_sets = cycle.pending.footprint->pod_sets();
  std::vector<GroupRequest> requests;
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    const auto& pods = pod_sets[index];
    GroupRequest request{index};
    const auto least = pods.request_for(pods.min_count);
    for (const auto& resource : group.covered_resources) request.amounts.push_back(value_of(least, resource));
    if (std::ranges::all_of(request.amounts, &Quantity::is_zero)) continue;
    for (const auto& flavor : group.flavors)
      request.flavors.push_back(standing_problem(cycle, group, request, flavor.name));
    requests.push_back(std::move(request));
  }
  return requests;
}

/// Pod sets may get different flavors. So a flavor must hold the one with the most pods, and beside it only
/// those that have no other choice.
void add_least(const Footprint& footprint, const ResourceGroup& group,
               const std::vector<GroupRequest>& requests, LeastRequest& least) {
  const auto largest = std::ranges::max_element(
      requests, {}, [&](const GroupRequest& each) { return footprint.pod_sets()[each.pod_set].min_count; });
  for (std::size_t flavor = 0; flavor < group.flavors.size(); ++flavor) {
    const bool usable = requests.empty() || largest->can_use(flavor);
    for (std::size_t resource = 0; resource < group.covered_resources.size(); ++resource) {
      Quantity total;
      for (const auto& request : requests) {
        if (&request == &*largest || request.must_use(flavor)) total += request.amounts[resource];
      }
      least.amounts.push_back(usable ? total.approximate() : std::numeric_limits<double>::infinity());
    }
  }
}

/// A workload without a known end that may be evicted for a promised one is in its way for no time at all.
double least_span(const ClusterQueueState& queue, const TimeLimit& limit, bool has_known_end) {
  if (has_known_end) return static_cast<double>((*limit.left + limit.grace).count());
  return queue.time_policy.passes_without_limit ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace

Assessment assess(const CycleState& cycle) {
  const auto& queue = cycle.queue;
  const auto& policy = queue.time_policy;
  if (const auto named = cycle.pending.limit.named; named && !policy.allows_limit(Seconds(*named)))
    return {Prospect::Unresolvable,
            share(PendingReason{reason::TimeLimitTooLong{*named, policy.max_time_limit}})};
  const auto* restriction = cycle.restriction;
  if (restriction && restriction->wait) return {Prospect::Restricted, share(*restriction->wait)};
  auto alone = nominate(cycle, Horizon::Idle);
  const bool fits = alone.mode == Nomination::Mode::Fit;
  if (!fits && restriction && !restriction->barred.empty())
    return {Prospect::Restricted, share(PendingReason{reason::NoFlavorFits{std::move(alone.problems)}})};
  Assessment assessment{fits || !alone.unresolvable ? Prospect::Resolvable : Prospect::Unresolvable};
  if (!fits) assessment.reason = share(PendingReason{reason::NoFlavorFits{std::move(alone.problems)}});
  if (assessment.prospect == Prospect::Unresolvable) return assessment;
  const auto& footprint = *cycle.pending.footprint;
  reason::AwaitingRoom room{.or_its_turn = cycle.tree().queues().size() > 1 || queue.preempts() ||
                                           admits_one_at_a_time(cycle.configuration),
                            .or_promised = cycle.tree().makes_promises(),
                            .or_maintenance = queue.has_topology && !cycle.node_cache.maintenance.empty()};
  assessment.least.span = least_span(queue, cycle.pending.limit, queue.knows_end_of(cycle.pending));
  for (const auto& group : queue.spec().resource_groups) {
    auto requests = requests_of(cycle, group);
    add_least(footprint, group, requests, assessment.least);
    for (auto& each : requests)
      room.needs.push_back({footprint.pod_sets()[each.pod_set].name, std::move(each.flavors)});
  }
  if (!fits) return assessment;
  assessment.reason = share(room.needs.empty() ? PendingReason{reason::Behind{queue.name}} : std::move(room));
  if (restriction && !restriction->preemptible_in.empty())
    assessment.reason = share(PendingReason{restriction->preemptible_in.begin()->second});
  return assessment;
}

}  // namespace oncue
