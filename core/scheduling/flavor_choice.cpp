#include "core/scheduling/flavor_choice.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/model/lookup.hpp"
#include "core/scheduling/flavor_match.hpp"

namespace oncue {
namespace {

/// What it would take to get some quota, from worst to best.
enum class Prospect { None, Blocked, Preempt, Reclaim, Fit };

struct Outlook {
  Prospect prospect = Prospect::Fit;
  int borrowing = 0;
};

/// What one flavor offers for the resources of one group.
struct Offer {
  const FlavorQuotas* flavor = nullptr;
  /// That of the worst resource.
  Outlook outlook;
  int furthest_borrowing = 0;
  std::vector<Slot> contested;
};

/// What the pod sets that share their flavors ask of one resource group, by their positions.
using Asks = std::map<std::size_t, Resources>;

class FlavorChooser {
 public:
  FlavorChooser(const Contender& contender, const SearchStarts& starts, const Barred& barred, Horizon horizon)
      : contender_(contender),
        pod_sets_(contender.applicant.footprint->pod_sets()),
        needs_(contender.applicant.footprint->needs()),
        spec_(contender.queue.spec()),
        tree_(contender.tree()),
        home_(contender.queue.account),
        starts_(starts),
        barred_(barred),
        horizon_(horizon) {}

  Nomination choose(const std::vector<std::int32_t>& counts) && {
    nomination_.admission.cluster_queue = contender_.queue.name;
    for (std::size_t index = 0; index < pod_sets_.size(); ++index) {
      nomination_.admission.pod_set_assignments.push_back(
          {.name = pod_sets_[index].name, .count = counts[index]});
    }
    for (std::size_t index = 0; index < pod_sets_.size(); ++index) {
      const auto party = party_of(index);
      if (party.front() == index && !assign(party, counts)) return std::move(nomination_);
    }
    nomination_.mode = nomination_.need.contested.empty() ? Nomination::Mode::Fit : Nomination::Mode::Blocked;
    return std::move(nomination_);
  }

 private:
  /// The pod set, and the others of its group.
  std::vector<std::size_t> party_of(std::size_t member) const {
    std::vector<std::size_t> party;
    for (std::size_t index = 0; index < needs_.size(); ++index) {
      if (index == member || needs_[index].shares_group_with(needs_[member])) party.push_back(index);
    }
    return party;
  }

  const ResourceGroup* group_of(const std::string& resource) const {
    const auto at = std::ranges::find_if(
        spec_.resource_groups, [&](const auto& group) { return contains(group.covered_resources, resource); });
    return at == spec_.resource_groups.end() ? nullptr : &*at;
  }

  bool give_up(std::size_t member, std::string why) {
    complain(std::move(why));
    explain(pod_sets_[member]);
    nomination_.verdict.hopeless = true;
    return false;
  }

  bool sort_by_group(std::size_t member, std::int32_t count, std::map<const ResourceGroup*, Asks>& by_group) {
    auto requests = pod_sets_[member].per_pod * count;
    if (group_of("pods")) requests["pods"] = Quantity::of(count);
    const bool lenient =
        contender_.configuration.resources.quota_check_strategy == QuotaCheckStrategy::IgnoreUndeclared;
    for (const auto& [resource, amount] : requests) {
      if (const auto* group = group_of(resource)) {
        by_group[group][member][resource] = amount;
      } else if (!amount.is_zero() && !lenient) {
        return give_up(member, fmt::format("resource {} unavailable in ClusterQueue", resource));
      }
    }
    return true;
  }

  bool assign(const std::vector<std::size_t>& party, const std::vector<std::int32_t>& counts) {
    std::map<const ResourceGroup*, Asks> by_group;
    for (const auto member : party) {
      if (!sort_by_group(member, counts[member], by_group)) return false;
    }
    const auto first = party.front();
    SearchStarts untried;
    int placed = 0;
    for (const auto& [group, asks] : by_group) {
      const SearchStarts::key_type search{first, group - spec_.resource_groups.data()};
      auto next = value_of(starts_, search);
      const auto offer = best_offer(party, *group, asks, next);
      if (!offer || offer->outlook.prospect != Prospect::Fit) explain(pod_sets_[first]);
      if (!offer) {
        nomination_.verdict.hopeless = !release_may_help_;
        return false;
      }
      accept(*offer, asks);
      if (contender_.fleet.domains(offer->flavor->name)) ++placed;
      if (next < group->flavors.size()) untried[search] = next;
    }
    if (placed > 1) return give_up(first, "its resources lie in more than one flavor with a topology");
    if (placed == 0 && needs_[first].topology) {
      return give_up(first, "it asks for a topology, but requests nothing of a flavor that has one");
    }
    nomination_.untried.merge(untried);
    return true;
  }

  void accept(const Offer& offer, const Asks& asks) {
    for (const auto& [member, amounts] : asks) {
      auto& assignment = nomination_.admission.pod_set_assignments[member];
      for (const auto& [resource, amount] : amounts) {
        assignment.flavors[resource] = offer.flavor->name;
        assignment.resource_usage[resource] = amount;
        if (!amount.is_zero()) nomination_.need.claims[*tree_.slot(offer.flavor->name, resource)] += amount;
      }
    }
    nomination_.borrowing = std::max(nomination_.borrowing, offer.furthest_borrowing);
    auto& contested = nomination_.need.contested;
    contested.insert(contested.end(), offer.contested.begin(), offer.contested.end());
    complaints_.clear();
    release_may_help_ = false;
  }

  std::optional<std::string> unsuitable(const std::vector<std::size_t>& party, const std::string& flavor) {
    for (const auto member : party) {
      if (auto problem = unsuitability(contender_.queue, contender_.fleet, needs_[member], flavor))
        return problem;
      if (barred_.contains({member, flavor})) return "no room on the nodes of flavor " + flavor;
    }
    return std::nullopt;
  }

  /// Walks the flavors from `next` on, until `flavorFungibility` is content with one.
  std::optional<Offer> best_offer(const std::vector<std::size_t>& party, const ResourceGroup& group,
                                  const Asks& asks, std::size_t& next) {
    Resources amounts;
    for (const auto& [member, asked] : asks) add(amounts, asked);
    std::optional<Offer> best;
    while (next < group.flavors.size()) {
      const auto& flavor = group.flavors[next++];
      if (auto problem = unsuitable(party, flavor.name)) {
        complain(std::move(*problem));
        continue;
      }
      auto offer = offer_of(flavor, amounts);
      if (offer.outlook.prospect == Prospect::None) continue;
      if (ends_search(offer.outlook)) return offer;
      if (!best || merit(offer.outlook) > merit(best->outlook)) best = std::move(offer);
    }
    return best;
  }

  bool ends_search(Outlook outlook) const {
    const auto& rules = spec_.flavor_fungibility;
    return outlook.prospect > Prospect::Blocked &&
           (outlook.prospect == Prospect::Fit || rules.when_can_preempt == FungibilityPolicy::MayStopSearch) &&
           (outlook.borrowing == 0 || rules.when_can_borrow == FungibilityPolicy::MayStopSearch);
  }

  /// What can be had at all comes first. Then `preference` says whether to borrow or to preempt.
  std::tuple<Prospect, int, int> merit(Outlook outlook) const {
    const auto viability = std::min(outlook.prospect, Prospect::Preempt);
    const auto ease = static_cast<int>(outlook.prospect);
    if (spec_.flavor_fungibility.preference == FungibilityPreference::PreemptionOverBorrowing) {
      return {viability, -outlook.borrowing, ease};
    }
    return {viability, ease, -outlook.borrowing};
  }

  Offer offer_of(const FlavorQuotas& flavor, const Resources& amounts) {
    Offer offer{.flavor = &flavor};
    bool never = false;
    for (const auto& [resource, amount] : amounts) {
      if (amount.is_zero()) continue;
      const auto slot = *tree_.slot(flavor.name, resource);
      const auto total = value_of(nomination_.need.claims, slot) + amount;
      Outlook outlook{Prospect::None};
      if (const auto ceiling = tree_.planned.ceiling(home_, slot); total > ceiling) {
        complain(fmt::format("insufficient quota for {} in flavor {}", resource, flavor.name),
                 fmt::format(", request ({}) > maximum capacity ({})", total.text(), ceiling.text()));
        never = never || amount > ceiling;
      } else if (const auto free = available(slot); total > free) {
        complain(fmt::format("insufficient unused quota for {} in flavor {}", resource, flavor.name),
                 fmt::format(", {} more needed", (total - free).text()));
        outlook = outlook_by_preempting(slot, total);
        offer.contested.push_back(slot);
      } else {
        outlook = {Prospect::Fit, borrowing_for(slot, total)};
      }
      if (merit(outlook) < merit(offer.outlook)) offer.outlook = outlook;
      offer.furthest_borrowing = std::max(offer.furthest_borrowing, outlook.borrowing);
    }
    release_may_help_ = release_may_help_ || !never;
    return offer;
  }

  Quantity available(Slot slot) const {
    const auto planned = tree_.planned.available(home_, slot);
    return horizon_ == Horizon::AfterEvictions ? planned
                                               : std::min(planned, tree_.actual.available(home_, slot));
  }

  int borrowing_for(Slot slot, Quantity amount) const {
    return tree_.planned.height(tree_.planned.nearest_with_room(home_, {{slot, amount}}).value_or(0));
  }

  /// Preempting is thinkable for what the queue, or a cohort short of the root, has a right to, and beyond that
  /// only by policy.
  Outlook outlook_by_preempting(Slot slot, Quantity amount) const {
    if (horizon_ == Horizon::NowWithoutPreempting) return {Prospect::None};
    const auto& policies = spec_.preemption;
    const bool entitled = amount <= tree_.planned.quota(home_, slot) ||
                          tree_.planned.nearest_with_room(home_, {{slot, amount}}).value_or(0) != 0;
    const bool bold =
        policies.borrow_within_cohort.policy != PreemptionPolicy::Never ||
        (contender_.configuration.fair_sharing && policies.reclaim_within_cohort != PreemptionPolicy::Never);
    if (contender_.queue.preemptor == &contender_.applicant && amount <= tree_.planned.available(home_, slot)) {
      return {Prospect::Preempt, borrowing_for(slot, amount)};  // Its victims are already on their way out.
    }
    if (!entitled && !bold) return {Prospect::None};
    const Absence absence(tree_, find_victims(contender_, {{{slot, amount}}, {slot}}));
    const auto& victims = absence.victims();
    const bool own =
        std::ranges::any_of(victims, [&](const Victim& each) { return each.tenant->queue->account == home_; });
    const auto prospect = own ? Prospect::Preempt : Prospect::Reclaim;
    return {victims.empty() ? Prospect::Blocked : prospect, borrowing_for(slot, amount)};
  }

  void complain(std::string topic, std::string amounts = {}) {
    complaints_.emplace_back(std::move(topic), std::move(amounts));
  }

  void explain(const PodSetFootprint& pods) {
    auto& cause = nomination_.verdict.cause;
    cause.message +=
        fmt::format("{}couldn't assign flavors to pod set {}", cause.message.empty() ? "" : "; ", pods.name);
    const char* separator = ": ";
    for (const auto& [topic, amounts] : complaints_) {
      cause.topic.append(topic).append(";");
      cause.message.append(std::exchange(separator, ", ")).append(topic).append(amounts);
    }
  }

  const Contender& contender_;
  const std::vector<PodSetFootprint>& pod_sets_;
  const std::vector<NodeNeeds>& needs_;
  const ClusterQueueSpec& spec_;
  Tree& tree_;
  Account home_;
  const SearchStarts& starts_;
  const Barred& barred_;
  Horizon horizon_;
  Nomination nomination_;
  // About the resource group in hand.
  std::vector<std::pair<std::string, std::string>> complaints_;
  bool release_may_help_ = false;
};

}  // namespace

Nomination choose_flavors(const Contender& contender, const std::vector<std::int32_t>& counts,
                          const SearchStarts& starts, const Barred& barred, Horizon horizon) {
  return FlavorChooser(contender, starts, barred, horizon).choose(counts);
}

}  // namespace oncue
