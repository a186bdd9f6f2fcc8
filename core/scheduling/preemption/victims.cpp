#include "core/scheduling/preemption/victims.hpp"

#include <array>
#include <functional>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "core/scheduling/preemption/candidates.hpp"

namespace oncue {

Absence::Absence(Tree& tree, const Victims& victims) : tree_(tree) {
  for (const auto& victim : victims) add(victim);
}

Absence::~Absence() {
  for (const auto& victim : victims_) bring_back(*victim.tenant);
}

void Absence::bring_back(Tenant& tenant) {
  tree_.planned.charge(tenant.queue->account, tenant.claims);
  tenant.booking.set_planned(true);
}

void Absence::add(Victim victim) {
  tree_.planned.credit(victim.tenant->queue->account, victim.tenant->claims);
  victim.tenant->booking.set_planned(false);
  victims_.push_back(victim);
}

void Absence::spare(const std::function<bool()>& enough) {
  const auto taken = std::exchange(victims_, {});
  for (const auto& victim : std::views::reverse(taken)) {
    bring_back(*victim.tenant);
    if (!enough()) add(victim);
  }
}

Reprieve::Reprieve(std::vector<Tenant*> leavers) : leavers_(std::move(leavers)) {
  set_tenure(Tenant::Tenure::Running);
}

Reprieve::~Reprieve() { set_tenure(Tenant::Tenure::Leaving); }

void Reprieve::set_tenure(Tenant::Tenure tenure) const {
  for (auto* tenant : leavers_) {
    auto& tree = *tenant->queue->tree;
    tree.credit(*tenant);
    tenant->tenure = tenure;
    tree.charge(*tenant);
    tenant->booking.set_planned(tenure == Tenant::Tenure::Running);
  }
}

Victims find_victims(const Contender& contender, const Need& need) {
  if (!contender.queue.preempts() || has_room(contender, need)) return {};
  return contender.configuration.fair_sharing ? victims_by_share(contender, need)
                                              : victims_by_priority(contender, need);
}

Preempt preemption_notice(const Contender& preemptor, const Victim& victim) {
  static constexpr std::array<std::pair<const char*, const char*>, 4> wording{{
      {"InClusterQueue", "prioritization in the ClusterQueue"},
      {"InCohortReclamation", "reclamation within the cohort"},
      {"InCohortFairSharing", "Fair Sharing within the cohort"},
      {"InCohortReclaimWhileBorrowing", "reclamation within the cohort while borrowing"},
  }};
  const auto& [reason, words] = wording.at(static_cast<std::size_t>(victim.reason));
  const auto& tree = preemptor.tree();
  return {victim.tenant->occupant.ticket, reason,
          fmt::format("Preempted to accommodate {} due to {}; preemptor path: {}; preemptee path: {}",
                      name_preemptor(preemptor.applicant), words, tree.path(preemptor.queue.account),
                      tree.path(victim.tenant->queue->account))};
}

}  // namespace oncue
