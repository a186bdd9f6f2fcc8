#include "core/model/lookup.hpp"
#include "core/scheduling/victims.hpp"
#include "tests/core_support/property.hpp"
#include "tests/core_support/recount.hpp"
#include "tests/core_support/standings.hpp"

namespace oncue::test {
namespace {

std::vector<ResourceGroup> draw_quota(bool has_parent) {
  ResourceQuota quota{"cpu", Quantity::of(draw(0, 6))};
  if (has_parent && draw(0, 2) == 0) quota.borrowing_limit = Quantity::of(draw(0, 5));
  if (has_parent && draw(0, 2) == 0)
    quota.lending_limit = std::min(quota.nominal_quota, Quantity::of(draw(0, 5)));
  return {{{"cpu"}, {{"standard", {quota}}}}};
}

/// A random cohort tree, filled at random with as much as fits.
struct RandomTree {
  Catalog catalog;
  Fleet fleet;
  std::map<std::string, Queue> queues;
  std::optional<Tree> tree;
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
      auto tenant = occupant(std::to_string(arrival), queue.name, draw(1, 3), {draw(0, 3), {}, arrival});
      if (tree->actual.fits(queue.account, tree->claims(tenant.admission)))
        seat(queue, fleet, std::move(tenant), Tenant::Tenure::Running);
    }
  }

  Queue& any_queue() { return queues.at(std::to_string(draw(0, queue_count - 1))); }

  bool has_room_by_recount(const Queue& wanting, int cores,
                           const std::vector<const Tenant*>& without = {}) const {
    Recount recount{catalog.cluster_queues, catalog.cohorts};
    for (const auto& [name, queue] : queues) {
      for (const auto& [key, tenant] : queue.tenants) {
        if (!contains(without, &tenant)) recount.add(tenant.occupant.admission);
      }
    }
    return recount.has_room(wanting.name, "standard", {{"cpu", Quantity::of(cores)}});
  }
};

TEST(Ledger, AgreesWithAPlainRecountAsWorkComesAndGoes) {
  EXPECT_TRUE(rc::check([] {
    RandomTree world;
    for (int round = 0; round < 10; ++round) {
      auto& queue = world.any_queue();
      const int cores = draw(1, 8);
      const auto claims = world.tree->claims(cpu_admission(queue.name, cores));
      RC_ASSERT(world.tree->actual.fits(queue.account, claims) == world.has_room_by_recount(queue, cores));
      if (!queue.tenants.empty()) unseat(queue, Key(queue.tenants.begin()->first));
    }
  }));
}

TEST(Ledger, TheCeilingIsWhatAnEmptyTreeOffers) {
  EXPECT_TRUE(rc::check([] {
    RandomTree world;
    for (auto& [name, queue] : world.queues) {
      while (!queue.tenants.empty()) unseat(queue, Key(queue.tenants.begin()->first));
    }
    const auto account = world.any_queue().account;
    RC_ASSERT(world.tree->actual.ceiling(account, {}) == world.tree->actual.available(account, {}));
  }));
}

TEST(Share, ComparesExactly) {
  const auto third = [](std::int64_t scale, const char* weight) {
    return Share{Quantity::of(scale), Quantity::of(3 * scale), *Quantity::parse(weight)};
  };
  EXPECT_EQ(third(1, "1"), third(1'000'000'007, "1"));
  EXPECT_LT(third(1, "1.000000001"), third(7, "1"));
  EXPECT_LT(third(1, "1n"), third(1, "0"));
  EXPECT_LT((Share{.weight = {}}), third(1, "1"));
  EXPECT_EQ(third(1, "2").rounded(), 167);
  EXPECT_EQ(third(1, "0").rounded(), INT64_MAX);
}

TEST(Victims, AreEnoughAndNoneCanBeSpared) {
  int preemptions = 0;
  EXPECT_TRUE(rc::check([&] {
    RandomTree world;
    Configuration configuration;
    if (draw(0, 1) == 0)
      configuration.fair_sharing = {
          {PreemptionStrategy::LessThanOrEqualToFinalShare, PreemptionStrategy::LessThanInitialShare}};
    auto& queue = world.any_queue();
    const int cores = draw(1, 6);
    const auto preemptor = applicant("preemptor", queue.name, nullptr, {draw(1, 4)});
    const UsageOf no_usage;
    const auto claims = world.tree->claims(cpu_admission(queue.name, cores));
    std::vector<const Tenant*> victims;
    for (const auto& victim :
         find_victims({preemptor, queue, world.fleet, configuration, no_usage}, {claims, {Slot{}}}))
      victims.push_back(victim.tenant);
    RC_ASSERT(world.tree->planned.available(queue.account, {}) ==
              world.tree->actual.available(queue.account, {}));
    if (victims.empty()) return;
    ++preemptions;
    RC_ASSERT(world.has_room_by_recount(queue, cores, victims));
    for (const auto* spared : victims) {
      auto fewer = victims;
      std::erase(fewer, spared);
      // It may have been let in only on the condition that it does not borrow.
      auto used = Quantity::of(cores);
      for (const auto& [key, tenant] : queue.tenants)
        used += contains(fewer, &tenant) ? Quantity{} : tenant.claims.at({});
      const bool would_borrow = !configuration.fair_sharing && spared->queue == &queue &&
                                used > world.tree->actual.quota(queue.account, {});
      RC_ASSERT(would_borrow || !world.has_room_by_recount(queue, cores, fewer));
    }
  }));
  EXPECT_GT(preemptions, 20);
}

}  // namespace
}  // namespace oncue::test
