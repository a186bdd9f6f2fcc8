#include <algorithm>
#include <array>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "tests/simulation/clusters/fleet_simulation.hpp"

namespace {

/// What a run of many seeds must reach to be worth anything.
constexpr std::array rare_paths{"InClusterQueue",
                                "InCohortReclamation",
                                "InCohortFairSharing",
                                "InCohortReclaimWhileBorrowing",
                                "ForPromisedStart",
                                "PromiseKept",
                                "PreemptedAfterMinRunTime",
                                "PreemptedAfterNotice",
                                "NoticeWithdrawn",
                                "PlacedBeforeMaintenance",
                                "NodeFailures",
                                "NodeReplaced",
                                "FlavorDrained",
                                "ResourceFlavorReplaced",
                                "TopologyReplaced",
                                "PlacedByRack",
                                "PlacedWithPort",
                                "AdmissionCheck",
                                "PodsReadyTimeout",
                                "ClusterQueueStopped",
                                "LocalQueueStopped",
                                "Deactivated",
                                "DeactivatedDueToAdmissionCheck",
                                "DeactivatedDueToRequeuingLimitExceeded",
                                "DeactivatedDueToMaximumExecutionTimeExceeded",
                                "AttemptEnded",
                                "AttemptCrossedMonthsEnd",
                                "EndDatedBack",
                                "OverBudget",
                                "AdmittedOverBudget",
                                "BudgetExhausted",
                                "OverUserLimit",
                                "SliceReplaced",
                                "EvictedInMidGrowth",
                                "Shrunk",
                                "ShrunkForPreemptor",
                                "FlavorMigration",
                                "VariantEvicted",
                                "AppliedAgain",
                                "PodOutlivedItsGracePeriod",
                                "ProcessKilled",
                                "ProcessCutOff",
                                "FrameFromAnOldEpoch",
                                "HubRestarted"};

constexpr std::array rare_cluster_paths{"JobRan",
                                        "JobSetRan",
                                        "PodRan",
                                        "StatefulSetRan",
                                        "JobFinished",
                                        "JobSetFinished",
                                        "PodFinished",
                                        "DeletedAfterTtl",
                                        "RanAgain",
                                        "PreemptedOnManager",
                                        "DeactivatedOnManager",
                                        "PreemptedOnWorker",
                                        "RetriedByManager",
                                        "CopyOutOfSync",
                                        "SliceReplaced",
                                        "PreemptionGateOpened",
                                        "PodUnschedulable",
                                        "NameTakenOnWorker",
                                        "NameUsedAgain",
                                        "KeptByLostWorker",
                                        "FencedInTime",
                                        "LeaseMissed",
                                        "DeclaredGone",
                                        "DeclaredGoneInReach",
                                        "ClusterDeleted",
                                        "WorkerWiped",
                                        "WorkerAdded",
                                        "WorkerUnlisted",
                                        "KubeconfigChanged",
                                        "KubeconfigRefused",
                                        "WorkerCutOff",
                                        "WorkerHung",
                                        "AnswerLost",
                                        "RequestLate",
                                        "RequestFailed",
                                        "DispatcherRestarted",
                                        "ManagerRestarted",
                                        "WorkerRestarted"};

int run(int argument_count, char** arguments) {
  std::uint64_t first = 1;
  std::uint64_t count = 1;
  bool clusters = false;
  bool trace = false;
  bool keep_going = false;
  bool require_coverage = false;
  CLI::App program{"Runs seeded simulations of the whole control plane, and stops at the first that fails."};
  program.add_option("--seed", first, "The first seed")->capture_default_str();
  program.add_option("--count", count, "How many seeds")->capture_default_str();
  program.add_flag("--clusters", clusters, "Simulate a MultiKueue manager and three workers");
  program.add_flag("--keep-going", keep_going, "Report every seed that fails");
  program.add_flag("--trace", trace, "Print what happens");
  program.add_flag("--require-coverage", require_coverage,
                   "Fail unless every kind of preemption, eviction, replacement and fault was reached");
  CLI11_PARSE(program, argument_count, arguments);

  std::map<std::string, std::int64_t> counters;
  bool has_failed = false;
  for (auto seed = first; seed < first + count; ++seed) {
    const auto result = clusters ? oncue::test::simulate_clusters(seed) : oncue::test::simulate(seed);
    if (trace) fmt::print("{}", result.trace);
    if (result.violation) {
      fmt::print("Seed {} failed: {}\nTo see how: build/oncue_seeds{} --seed {} --trace\n", seed,
                 *result.violation, clusters ? " --clusters" : "", seed);
      if (!keep_going) return 1;
      has_failed = true;
    }
    for (const auto& [name, times] : result.counters) counters[name] += times;
  }
  if (has_failed) return 1;
  using Names = std::span<const char* const>;
  const auto paths = clusters ? Names(rare_cluster_paths) : Names(rare_paths);
  fmt::print("{} seeds kept every invariant and came to rest. Evictions, replacements and faults:\n", count);
  for (const auto* name : paths) fmt::print("  {:46} {}\n", name, counters[name]);
  const bool covered = std::ranges::all_of(paths, [&](const char* name) { return counters[name] > 0; });
  return covered || !require_coverage ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
