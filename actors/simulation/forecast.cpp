#include "actors/simulation/forecast.hpp"

#include <fmt/core.h>

#include "actors/simulation/simulator.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

Forecast forecast(const ClusterView& view, const Explanation& explanation, Time now) {
  Scenario scenario{.view = view, .begin = now, .until_admitted = explanation.workload};
  const auto around = states_around(view, explanation.cluster_queue);
  std::erase_if(scenario.view.workloads, [&](const auto& entry) { return !around.contains(entry.first); });
  std::vector<std::string> endless;
  std::optional<Time> start;
  std::string reason;
  for (const auto& history : run_simulator(scenario).histories) {
    if (history.workload == explanation.workload) {
      if (!history.attempts.empty()) start = Time(history.attempts.back().admitted);
      reason = history.reason;
    } else if (!history.finish && !history.attempts.empty() && !history.attempts.back().end) {
      const auto& workload = *view.workloads.at(history.workload).workload;
      if (!workload.spec.maximum_execution_time_seconds && !view.run_time_of(workload))
        endless.push_back(view.title_of(history.workload));
    }
  }
  if (start) {
    Forecast known{start,
                   "",
                   {"nothing new arrives and no queue changes", "each job runs until its time limit",
                    "pods start and stop, and checks pass, at once"}};
    if (!explanation.stopping.empty())
      known.assumptions.emplace_back("pods that are terminating already take their whole grace period");
    if (!endless.empty())
      known.assumptions.push_back(fmt::format("the {} without a limit keep running", endless.size()));
    return known;
  }
  const bool lacks_quota =
      std::ranges::any_of(explanation.flavors, [](const FlavorOutlook& each) { return each.mismatch.empty(); });
  if (endless.empty() || !lacks_quota)
    return {.why_unknown = "it would still wait when all that has a time limit has ended: " + reason};
  const auto more = endless.size() > 3 ? fmt::format(" and {} more", endless.size() - 3) : "";
  endless.resize(std::min<std::size_t>(endless.size(), 3));
  return {.why_unknown = fmt::format("no time limit is set on {}{}. The label {} sets one",
                                     joined(endless, ", "), more, names::time_limit_label)};
}

}  // namespace

Explanation explain_and_forecast(const ClusterView& view, const Key& workload, Time now,
                                 Visibility visibility) {
  auto explanation = explain(view, workload, now, visibility);
  if (explanation.phase == Phase::Reserved)
    explanation.forecast = {.why_unknown = "nothing tells how long that will take"};
  if (explanation.phase != Phase::Waiting) return explanation;
  if (visibility != Visibility::Whole) {
    explanation.forecast = {.why_unknown = "not all that bears on it could be seen"};
  } else if (!explanation.never_fits.empty()) {
    explanation.forecast = {.why_unknown = "it can never fit as things are"};
  } else {
    explanation.forecast = forecast(view, explanation, now);
  }
  return explanation;
}

}  // namespace oncue
