#include "core/multicluster/nomination.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

using Names = std::vector<std::string>;
using Outlook = StartEstimate::Outlook;

constexpr std::chrono::minutes incremental_round{5};
/// After the first answer, how long the other workers have for theirs.
constexpr Seconds survey_patience{3};
/// Forecasts are rough, and moving costs a workload its place in the worker's queue.
constexpr std::chrono::minutes least_gain{1};

/// The workers that can take the job now. One that has lately failed to start it, or refused its Workload,
/// counts only if no other does.
Names candidates_among(const Names& clusters, const Workload& workload, DispatchPlan& plan) {
  Names usable;
  Names avoided;
  for (const auto& cluster : clusters) {
    if (!plan.worker(cluster).takes_jobs()) continue;
    const auto* failure = lookup(plan.memory.avoided, cluster);
    const auto* refusal = plan.refusal(cluster, {Workload::kind, workload.metadata.key()});
    const bool has_failed = failure && !plan.is_due(failure->second);
    // Each further try costs the workload its place on another worker, so the pauses grow.
    const bool refuses =
        refusal && refusal->is_lasting() &&
        !plan.is_due(refusal->latest + std::max<Duration>(avoided_for, refusal->latest - refusal->first));
    (has_failed || refuses ? avoided : usable).push_back(cluster);
  }
  return usable.empty() ? avoided : usable;
}

/// A worker stays nominated through an outage, or each would rewrite every waiting Workload twice.
Names still_nominated(const Workload& workload, const Names& clusters, const DispatchPlan& plan) {
  auto nominated = workload.status.nominated_cluster_names;
  std::erase_if(nominated,
                [&](const auto& each) { return !contains(clusters, each) || plan.worker(each).is_gone; });
  return nominated;
}

Names with_more(Names nominated, const Names& candidates, std::size_t most) {
  for (const auto& cluster : candidates) {
    if (most == 0 || contains(nominated, cluster)) continue;
    nominated.push_back(cluster);
    --most;
  }
  return nominated;
}

Names incrementally(const Workload& workload, Names nominated, const Names& candidates, DispatchPlan& plan) {
  auto& attempt = plan.attempt(workload);
  const auto step = plan.view.configuration.multi_kueue.incremental_dispatcher_config.step_size;
  auto more = with_more(nominated, candidates, static_cast<std::size_t>(step));
  // A round begins once its workers are stored, so a report that is repeated adds no further ones.
  if (attempt.round_size != nominated.size()) {
    attempt.round_size = nominated.size();
    attempt.round_began = plan.view.now;
  }
  const auto is_lost = [&](const auto& each) { return plan.worker(each).lost_since.has_value(); };
  if (more == nominated || std::ranges::all_of(nominated, is_lost)) return more;
  return plan.is_due(attempt.round_began + incremental_round) ? more : nominated;
}

/// Whether the worker has reserved quota for the copy, or is preempting for it.
bool is_committed(const Workload* copy) {
  const auto* quota = copy ? find_condition(copy->status.conditions, names::quota_reserved) : nullptr;
  return quota &&
         (quota->status == "True" || quota->message.find("Pending the preemption of") != std::string::npos);
}

/// A worker that cannot answer may be idle, so it gets one turn before the job waits anywhere.
std::string earliest_among(const Names& candidates, const std::string& current, Survey& survey) {
  const auto is_unanswered = [&](const auto& each) {
    return value_of(survey.answers, each).outlook == Outlook::Unanswered;
  };
  const auto rank = [&](const std::string& cluster) {
    const auto estimate = value_of(survey.answers, cluster);
    const bool is_untried = estimate.outlook == Outlook::Unanswered && !survey.tried.contains(cluster);
    const auto wait = estimate.wait - (cluster == current ? least_gain : Duration{});
    return std::tuple(estimate.outlook != Outlook::Now, !is_untried, estimate.outlook, wait, estimate.preempts);
  };
  auto best = std::ranges::min(candidates, {}, rank);
  if (!is_unanswered(best)) return best;
  if (!survey.tried.insert(best).second) {
    survey.tried = {current};
    best = std::ranges::min(candidates, {}, rank);
    survey.tried = {best};
  }
  return best;
}

/// One worker at a time, so that none preempts for a job that then runs elsewhere.
Names by_earliest_start(const Original& original, const Names& nominated, const Names& candidates,
                        DispatchPlan& plan) {
  const auto current = nominated.empty() ? "" : nominated.front();
  const auto* copy = original.copy_on(current);
  if (candidates.empty()) return nominated;
  if (candidates.size() == 1) return candidates;
  if (contains(candidates, current) && is_committed(copy)) return {current};
  auto& kept = plan.attempt(*original.workload).survey;
  if (!kept) kept = std::make_unique<Survey>(Survey{.best = current});
  auto& survey = *kept;
  if (!survey.is_open && (!contains(candidates, survey.best) || plan.is_due(survey.next_at))) {
    survey.is_open = true;
    survey.answers.clear();
    survey.awaited = {candidates.begin(), candidates.end()};
    survey.closes_at.reset();
    const auto question = share(plan.new_copy(*original.workload));
    for (const auto& cluster : candidates) plan.steps.questions.emplace_back(cluster, question);
  }
  std::erase_if(survey.awaited, [&](const auto& each) { return !contains(candidates, each); });
  const bool is_settled = value_of(survey.answers, candidates.front()).outlook == Outlook::Now;
  if (survey.is_open &&
      (is_settled || survey.awaited.empty() || (survey.closes_at && plan.is_due(*survey.closes_at)))) {
    survey.is_open = false;
    survey.awaited.clear();
    survey.best = earliest_among(candidates, current, survey);
    survey.next_at = plan.view.now + backoff(Seconds(2), std::chrono::minutes(1), ++survey.rounds);
    plan.is_due(survey.next_at);
  }
  return contains(candidates, survey.best) ? Names{survey.best} : nominated;
}

}  // namespace

std::optional<std::vector<std::string>> nominees_of(const Original& original,
                                                    const std::vector<std::string>& clusters,
                                                    DispatchPlan& plan) {
  const auto& workload = *original.workload;
  const auto& dispatcher = plan.view.configuration.multi_kueue.dispatcher_name;
  const auto nominated = still_nominated(workload, clusters, plan);
  const auto candidates = candidates_among(clusters, workload, plan);
  if (dispatcher == names::all_at_once_dispatcher) return with_more(nominated, candidates, candidates.size());
  if (dispatcher == names::incremental_dispatcher) return incrementally(workload, nominated, candidates, plan);
  if (dispatcher == names::earliest_start_dispatcher)
    return by_earliest_start(original, nominated, candidates, plan);
  return std::nullopt;
}

void take_estimate(Survey& survey, const std::string& cluster, StartEstimate estimate, Time now) {
  if (survey.awaited.erase(cluster) == 0) return;
  // A worker that runs Kueue refuses at once, which says nothing about how long a forecast takes.
  if (estimate.outlook != Outlook::Unanswered) no_later_than(survey.closes_at, now + survey_patience);
  survey.reasons[cluster] = estimate.why;
  survey.answers[cluster] = std::move(estimate);
}

}  // namespace oncue
