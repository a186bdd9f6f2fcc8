#pragma once

#include "core/common/lookup.hpp"
#include "core/scheduling/queues/cohort_tree.hpp"
#include "tests/core/support/property.hpp"
#include "tests/core/support/recount.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {

inline std::vector<ResourceGroup> draw_quota(bool has_parent) {
  ResourceQuota quota{"cpu", Quantity::of(draw(0, 6))};
  if (has_parent && draw(0, 2) == 0) quota.borrowing_limit = Quantity::of(draw(0, 5));
  if (has_parent && draw(0, 2) == 0)
    quota.lending_limit = std::min(quota.nominal_quota, Quantity::of(draw(0, 5)));
  return {{{"cpu"}, {{"standard", {quota}}}}};
}

/// A random cohort tree, filled at random with as much as fits.
struct RandomTree {
  Catalog catalog;
  NodeCache node_cache;
  std::map<std::string, ClusterQueueState> queues;
  std::optional<CohortTree> tree;
  int queue_count = draw(2, 4);

  RandomTree() {
    catalog.observe({share(ResourceFlavor{{.name = "standard"}})});
    const int cohorts = draw(1, 3);
    for (int index = 0; index < cohorts; ++index) {
      const auto parent = index == 0 ? "" : "cohort" + std::to_string(draw(0, index - 1));
      catalog.observe(
          {share(Cohort{{.name = "cohort" + std::to_string(index)}, {parent, draw_quota(index > 0)}})});
    }
    for (int index = 0; index < queue_count; ++index) {
      ClusterQueueSpec spec{"cohort" + std::to_string(draw(0, cohorts - 1)), draw_quota(true)};
      spec.preemption = {static_cast<PreemptionPolicy>(draw(0, 2)),
                         draw(0, 1) == 0 ? PreemptionPolicy::Any : PreemptionPolicy::LowerPriority,
                         {static_cast<PreemptionPolicy>(draw(0, 1))}};
      catalog.observe({share(ClusterQueue{{.name = std::to_string(index)}, spec})});
    }
    tree.emplace(*plan_tree(catalog, {Cohort::kind, {.name = "cohort0"}}), queues);
    for (std::uint64_t arrival = 0; arrival < 20; ++arrival) {
      auto& queue = any_queue();
      auto reservation =
          reserving_workload(std::to_string(arrival), queue.name, draw(1, 3), {draw(0, 3), {}, arrival});
      if (tree->actual.fits(queue.account, tree->claims(reservation.admission)))
        add_reservation(queue, node_cache, reservation, Reservation::State::Reserved);
    }
  }

  ClusterQueueState& any_queue() { return queues.at(std::to_string(draw(0, queue_count - 1))); }

  bool has_room_by_recount(const ClusterQueueState& wanting, int cores,
                           const std::vector<const Reservation*>& without = {}) const {
    Recount recount{catalog.cluster_queues, catalog.cohorts};
    for (const auto& [name, queue] : queues) {
      for (const auto& [key, reservation] : queue.reservations) {
        if (!contains(without, &reservation)) recount.add(reservation.workload.admission);
      }
    }
    return recount.has_room(wanting.name, "standard", {{"cpu", Quantity::of(cores)}});
  }
};

}  // namespace oncue::test
