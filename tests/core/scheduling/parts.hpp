#pragma once

#include <gmock/gmock.h>

#include "core/scheduling/cycle/scheduling_cycle.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {

/// The scheduler's basic parts. Nothing passes events between them, so each test drives one part.
class SchedulerParts : public testing::Test {
 public:
  Configuration configuration;
  Catalog catalog;
  NodeCache node_cache;
  LocalQueueUsage local_queues{std::nullopt};
  CohortForest forest{catalog};
  WorkloadCache cache{configuration, catalog, forest, local_queues, node_cache};
  Requeuer requeuer{catalog, forest};
  UsageLimits limits{catalog};
  Filters filters = default_filters();
  Time now{Seconds(1000)};

  SchedulerParts() {
    put(make<Namespace>("default"));
    put(make<ResourceFlavor>("standard"));
  }

  template <class T>
  CohortForest::Rebuilt put(T object, bool deleted = false) {
    const Change change{share(std::move(object)), deleted};
    node_cache.observe(change);
    catalog.observe(change);
    forest.mark_edited(subject_of(change.object));
    return forest.rebuild();
  }

  /// With a LocalQueue of the same name.
  ClusterQueueState& add_queue(const std::string& name, int cores, const std::string& spec = "{}") {
    const auto local = make<LocalQueue>(name, leading_to(name));
    put(local);
    local_queues.open(local, now);
    put(make<ClusterQueue>(name, cpu_queue(cores, spec)));
    return *forest.find(name);
  }

  static Key key(const std::string& name) { return {"default", name}; }

  const PendingWorkload& submit(const std::string& name, const std::string& queue, int cores,
                                int priority = 0) {
    cache.update(key(name), pending_workload(name, queue, cpu_footprint(cores), {priority, {}, ++arrivals_}));
    return std::get<PendingWorkload>(cache.at(key(name)).state);
  }

  void start(const std::string& name, const std::string& queue, int cores, int priority = 0) {
    cache.update(key(name), reserving_workload(name, queue, cores, {priority, {}, ++arrivals_}));
  }

  CycleContext context() {
    return {configuration, catalog, filters, node_cache, forest, cache, requeuer, limits, no_usage_, now};
  }

  std::vector<Decision> cycle(const std::string& queue) {
    std::vector<Decision> decisions;
    run_cycle(*forest.find(queue)->tree, context(), next_round, decisions);
    return decisions;
  }

 private:
  UsageOf no_usage_;
  std::uint64_t arrivals_ = 0;
};

/// Such as "Preempt a, Reserve b".
inline std::string spelled(const std::vector<Decision>& decisions) {
  constexpr std::array kinds{"Reserve", "Unfit",    "Preempt",  "Restate",
                             "Place",   "Unplaced", "Displace", "Reprieve"};
  std::vector<std::string> parts;
  parts.reserve(decisions.size());
  for (const auto& each : decisions) parts.push_back(kinds.at(each.index()) + (" " + ticket_of(each).key.name));
  return joined(parts, ", ");
}

}  // namespace oncue::test
