#include "core/flavors/sync_plan.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// Joins the first few parts only, so that the condition's message stays readable and within its size limit.
std::string summary(std::vector<std::string> parts) {
  constexpr std::size_t most = 10;
  if (const auto count = parts.size(); count > most) {
    parts.resize(most);
    parts.push_back(fmt::format("and {} more", count - most));
  }
  return joined(parts, "; ");
}

ConditionState readiness(const SyncPlan& plan) {
  std::vector<std::string> parts;
  parts.reserve(plan.obstacles.size());
  for (const auto& obstacle : plan.obstacles) parts.push_back(obstacle.message);
  std::set<Subject> mentioned;
  for (const auto& step : plan.steps) {
    if (step.awaits.empty() || !mentioned.insert(step.subject()).second) continue;
    parts.push_back(fmt::format("waiting for {} to {}", step.awaits, step.text()));
  }
  for (const auto& object : plan.lingering) parts.push_back(fmt::format("waiting for {} to go", object));
  if (parts.empty()) return {true, "InStep", "All that is declared exists as declared"};
  return {false, plan.obstacles.empty() ? "Waiting" : plan.obstacles.front().reason, summary(std::move(parts))};
}

}  // namespace

Subject SyncStep::subject() const { return subject_of(edit.edit().object); }

std::string SyncStep::text() const {
  return fmt::format("{} {} {}", action, subject().kind, subject().key.text());
}

std::vector<const SyncStep*> SyncPlan::next_steps(const std::set<Subject>& refused) const {
  const auto stage = [](const SyncStep& step) {
    return std::pair(step.subject().kind,
                     step.edit.edit().verb == Verb::Delete && step.replaces_because.empty());
  };
  std::vector<const SyncStep*> next;
  const SyncStep* first = nullptr;
  for (const auto& step : steps) {
    if (!step.awaits.empty()) continue;
    const bool stuck = refused.contains(step.subject());
    if (!first && !stuck) first = &step;
    if (stuck || stage(step) == stage(*first)) next.push_back(&step);
  }
  return next;
}

SyncStatus sync_status(const KaiwoQueueConfig& declaration, const SyncPlan& plan, Time now) {
  const auto ready = readiness(plan);
  const auto warnings = plan.warnings.empty() ? ConditionState{false, "None", "Nothing is amiss"}
                                              : ConditionState{true, "Incomplete", summary(plan.warnings)};
  SyncStatus status{ready.holds ? "READY" : "FAILED", declaration.status.conditions};
  for (const auto& [type, state] : {std::pair{"Ready", ready}, {"Warning", warnings}}) {
    set_condition(status.conditions, type, state, now, declaration.metadata.generation);
    std::ranges::find(status.conditions, type, &Condition::type)->observed_generation =
        declaration.metadata.generation;
  }
  return status;
}

}  // namespace oncue
