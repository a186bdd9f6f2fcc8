#include "core/shadow/dry_run.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/lifecycle/tracker.hpp"
#include "core/scheduling/scheduler.hpp"
#include "core/topology/release.hpp"

namespace oncue {
namespace {

/// Whether a step of the job controller takes Pods away.
bool stops_pods(const JobStep& step, Time now) {
  if (!step.edit) return false;
  const auto& edit = step.edit->edit();
  const Change target{edit.object};
  if (const auto pod = target.as<Pod>())
    return (edit.verb == Verb::Delete || edit.verb == Verb::SetStatus) && is_running(*pod, now);
  if (const auto workload = target.as<Workload>())
    return edit.verb == Verb::Delete && workload->status.admitted() && step.notice;
  if (!step.notice) return false;
  return step.notice->reason == "Stopped" || step.notice->reason == "DeletedCluster";
}

std::string why_stopped(const JobStep& step) {
  if (step.notice) return step.notice->message;
  const auto pod = Change{step.edit->edit().object}.as<Pod>();
  const auto* target = if_true(pod->status.conditions, names::termination_target);
  return target ? target->message : "";
}

/// The condition with which a transition starts to evict its workload, if it does.
const Condition* eviction_in(const Transition& transition) {
  const auto next = transition.edit ? Change{transition.edit->edit().object}.as<Workload>() : nullptr;
  if (!next) return nullptr;
  const auto* evicted = if_true(next->status.conditions, names::evicted);
  if (!evicted) evicted = if_true(next->status.conditions, names::preemption_notice);
  return evicted ? evicted : if_true(next->status.conditions, names::deactivation_target);
}

bool is_running(const Workload& workload) {
  return workload.status.admitted() && !workload.status.finished() && !stopping_since(workload);
}

/// The scheduler's decisions about the workloads that already hold quota. Its admissions go into `outlook`.
std::map<Key, std::vector<Decision>> schedule(const ClusterView& view,
                                              const std::map<Key, WorkloadState>& states, Time now,
                                              Outlook& outlook) {
  Scheduler scheduler(view.configuration);
  for (const auto& [subject, object] : view.surroundings) scheduler.observe({object}, now);
  for (const auto& [key, state] : states) scheduler.update(key, state);
  std::map<Key, std::vector<Decision>> decisions;
  auto output = scheduler.decide(now);
  for (; !output.decisions.empty(); output = scheduler.decide(now)) {
    for (auto& decision : output.decisions) {
      const auto key = ticket_of(decision).key;
      if (const auto* reserve = std::get_if<Reserve>(&decision)) outlook.admissions[key] = reserve->admission;
      if (std::holds_alternative<Preempt>(decision)) outlook.admissions.erase(key);
      if (std::holds_alternative<ReservingWorkload>(states.at(key)))
        decisions[key].push_back(std::move(decision));
    }
  }
  return decisions;
}

void add_evictions(const ClusterView& view, const std::map<Key, std::vector<Decision>>& decisions, Time now,
                   Outlook& outlook) {
  for (const auto& [key, listed] : view.workloads) {
    if (!is_running(*listed.workload)) continue;
    Tracker tracker(listed.workload, listed.arrival);
    const auto relatives = view.relatives_of(*listed.workload);
    tracker.refresh_state(view.inputs, view.configuration, relatives);
    for (const auto& decision : value_of(decisions, key)) tracker.take(decision);
    const auto transition = tracker.next_step(view.configuration, now, relatives);
    if (transition.reconcile_at) no_later_than(outlook.valid_until, *transition.reconcile_at);
    const auto* eviction = eviction_in(transition);
    if (!eviction) continue;
    // Whether `waitForPodsReady` is on, and its timeouts, may differ between the two Configurations.
    const bool unready = eviction->reason == "PodsReadyTimeout" || eviction->reason == "RequeuingLimitExceeded";
    outlook.disruptions.push_back({view.title_of(key), eviction->message, !unready});
  }
}

void add_misplaced_pods(const ClusterView& view, Outlook& outlook) {
  for (const auto& [key, members] : view.pod_deletions()) {
    const auto* listed = lookup(view.workloads, key);
    if (!listed || !is_running(*listed->workload)) continue;
    Objects<Pod> pods;
    for (const auto& member : members) Change{member.object}.apply_to(pods);
    const auto destinations = plan_release(*listed->workload, pods, {});
    for (const auto& [name, pod] : pods) {
      const auto step = release_step(*listed->workload, *pod, destinations);
      if (step && step->edit().verb == Verb::Delete)
        outlook.disruptions.push_back({view.title_of(key), "Its placement has no room for Pod " + name.name});
    }
  }
}

}  // namespace

std::vector<std::string_view> DryRun::kinds() const {
  auto all = ClusterView::kinds();
  for (const auto kind : jobs_.kinds()) {
    if (!contains(all, kind)) all.push_back(kind);
  }
  return all;
}

void DryRun::observe(const Change& change) {
  for (auto& job : jobs_.observe(change)) due_.insert(std::move(job));
  if (const auto workload = change.as<Workload>()) {
    const auto key = workload->metadata.key();
    const auto* before = lookup(view_.workloads, key);
    if (const auto job = before ? job_key_of(*before->workload) : std::nullopt) {
      erase_in(workloads_of_, *job, key);
    }
    const auto family = view_.relatives.family_of(*workload);
    view_.observe(change);
    for (const auto& member : family) observe(member);
    return observe(key);
  }
  inputs_changed_ = FootprintInputs().observe(change) || inputs_changed_;
  static const auto viewed = ClusterView::kinds();
  if (contains(viewed, kind_of(change.object))) view_.observe(change);
}

void DryRun::observe(const Key& workload) {
  const auto* listed = lookup(view_.workloads, workload);
  if (const auto job = listed ? job_key_of(*listed->workload) : std::nullopt)
    workloads_of_[*job].insert(workload);
  if (listed && !listed->workload->status.finished()) {
    states_[workload] = view_.state_of(*listed);
  } else {
    states_.erase(workload);
  }
}

WorkloadState DryRun::state_of(const Key& workload) const { return value_of(states_, workload); }

bool DryRun::is_being_stopped(const JobKey& job) const {
  return std::ranges::any_of(value_of(workloads_of_, job), [&](const Key& key) {
    const auto& workload = *view_.workloads.at(key).workload;
    return stopping_since(workload) || !workload.spec.active;
  });
}

void DryRun::add_job_stops(Time now, Outlook& outlook) {
  for (const auto& key : std::exchange(due_, {})) {
    const auto reconciliation = jobs_.reconcile(key, now);
    for (const auto& step : reconciliation.steps) {
      if (step.reconcile_at) {
        no_later_than(outlook.valid_until, *step.reconcile_at);
        due_.insert(key);
      }
      if (!stops_pods(step, now)) continue;
      const auto& job = reconciliation.job ? *reconciliation.job : step.edit->edit().object;
      const auto batch = Change{job}.as<Job>();
      // A Job that was created while no webhook ran is suspended late, but has no Pods to lose.
      if (batch && batch->status.active == 0 && !workloads_of_.contains(key)) continue;
      outlook.disruptions.push_back({subject_of(job).text(), why_stopped(step), is_being_stopped(key)});
      due_.insert(key);
    }
  }
}

Outlook DryRun::outlook(Time now) {
  if (std::exchange(inputs_changed_, false)) {
    for (const auto& [key, listed] : view_.workloads) observe(key);
  }
  Outlook outlook;
  add_job_stops(now, outlook);
  add_evictions(view_, schedule(view_, states_, now, outlook), now, outlook);
  add_misplaced_pods(view_, outlook);
  auto& all = outlook.disruptions;
  std::ranges::stable_sort(all, {}, [](const Disruption& each) { return std::tie(each.job, each.routine); });
  all.erase(std::ranges::unique(all, {}, &Disruption::job).begin(), all.end());
  return outlook;
}

}  // namespace oncue
