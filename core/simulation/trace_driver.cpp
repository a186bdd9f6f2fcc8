#include "core/simulation/trace_driver.hpp"

#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/overview.hpp"
#include "core/explain/plain_reason.hpp"
#include "core/explain/workers.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/time_limits.hpp"
#include "core/lifecycle/transition.hpp"
#include "core/model/extra_usage.hpp"
#include "core/model/variants.hpp"
#include "core/quota/budgets.hpp"
#include "core/scheduling/queues/queue_totals.hpp"

namespace oncue {
namespace {

/// When the Pods' grace period ends, for a workload that was stopping when the simulation began. For any other,
/// a time long past.
Time end_of_grace(const ClusterView& view, const Key& key) {
  const auto* listed = lookup(view.workloads, key);
  const auto since =
      listed && listed->workload->status.admitted() ? stopping_since(*listed->workload) : std::nullopt;
  return since ? *since + longest_grace(listed->workload->spec.pod_sets) : Time{};
}

/// As the webhook leaves it: with its queue's default time limit, if it names none.
Workload workload_of(const Scenario& scenario, std::size_t number, const Key& key, Time now) {
  const auto& job = scenario.jobs[number];
  auto limit = job.limit_seconds;
  if (const auto by_default =
          limit ? std::nullopt : scenario.view.catalog.time_policy(job.queue).limit_by_default())
    limit = static_cast<std::int32_t>(by_default->count());
  PodSet pods{.name = "main", .count = job.pods};
  if (job.topology) pods.topology_request = *job.topology;
  pods.template_.spec.termination_grace_period_seconds = std::chrono::ceil<Seconds>(scenario.stop_time).count();
  pods.template_.spec.containers.push_back({.name = "main", .resources = {.requests = *job.per_pod}});
  return {{.name = key.name,
           .namespace_ = key.namespace_,
           .uid = fmt::format("job-{}", number),
           .generation = 1,
           .creation_timestamp = now,
           .annotations = job.user.empty() ? Labels{} : Labels{{names::user_annotation, job.user}}},
          {.queue_name = job.queue.name,
           .pod_sets = {std::move(pods)},
           .priority = job.priority,
           .maximum_execution_time_seconds = limit}};
}

/// Writes the Workload's status, as the controller of any check may.
void pass_checks(const Workload& workload, const ClusterView& view, TraceDriver::DriverOutput& moves) {
  auto passed = workload;
  for (auto& check : passed.status.admission_checks) {
    if (check.state == CheckState::Pending) check.state = CheckState::Ready;
  }
  // A worker places the Pods, on Nodes that this cluster does not have.
  if (dispatch_check_of(view, workload)) passed.status.admission->mark_placed();
  if (passed.status != workload.status) moves.edits.push_back({share(std::move(passed))});
}

/// As the job controller leaves it once a preemptor's surplus Pods have gone. Null if it has none.
Ref<Workload> shrunk(const Workload& workload) {
  const auto targets = shrink_target_of(workload);
  if (targets.empty()) return nullptr;
  auto pod_sets = workload.spec.pod_sets.list();
  for (auto& each : pod_sets) {
    if (const auto* target = lookup(targets, each.name))
      each.count -= std::max(workload.pods_needed(each) - *target, 0);
  }
  if (pod_sets == workload.spec.pod_sets.list()) return nullptr;
  auto smaller = workload;
  smaller.spec.pod_sets = std::move(pod_sets);
  return share(std::move(smaller));
}

/// The job's history goes on with the slice, if it ran on that or queued on it after an eviction.
void append_slice(JobHistory slice, JobHistory& job) {
  if (slice.attempts.empty() && (job.attempts.empty() || !job.attempts.back().evicted)) return;
  std::ranges::move(slice.attempts, std::back_inserter(job.attempts));
  job.finish = slice.finish;
  job.reason = std::move(slice.reason);
  job.timed_out = slice.timed_out;
}

/// No dispatcher runs in a simulation. Nobody would clear `clusterName` after an eviction, which keeps the
/// quota, or renew a copy's lease.
Ref<Workload> without_dispatch(const Ref<Workload>& workload) {
  if (workload->status.cluster_name.empty() && !lease_expiry(*workload)) return workload;
  auto local = *workload;
  local.status.cluster_name.clear();
  local.metadata.annotations.erase(names::lease_annotation);
  return share(std::move(local));
}

std::vector<Ref<Workload>> unfinished_in(const ClusterView& view) {
  std::map<std::uint64_t, Ref<Workload>> by_arrival;
  for (const auto& [key, listed] : view.workloads) {
    if (!listed.workload->status.finished()) by_arrival[listed.arrival] = listed.workload;
  }
  std::vector<Ref<Workload>> workloads;
  workloads.reserve(by_arrival.size());
  for (const auto& entry : by_arrival) workloads.push_back(entry.second);
  return workloads;
}

}  // namespace

TraceDriver::TraceDriver(const Scenario& scenario)
    : scenario_(scenario), now_(scenario.begin), arrivals_(scenario.jobs.size()) {
  const auto& view = scenario.view;
  std::iota(arrivals_.begin(), arrivals_.end(), 0);
  std::ranges::stable_sort(arrivals_, {}, [&](std::size_t job) { return scenario.jobs[job].submit; });
  playback_.histories.reserve(scenario.jobs.size() + view.workloads.size());
  for (const auto& job : scenario.jobs) {
    playback_.histories.push_back(
        {job.name, job.queue, view.catalog.local_queues.at(job.queue)->spec.cluster_queue, job.submit});
    playback_.histories.back().request = usages_.intern(*job.per_pod * job.pods);
  }
  for (const auto& workload : unfinished_in(view)) {
    if (is_variant(*workload)) continue;
    const auto& metadata = workload->metadata;
    auto& part = parts_[metadata.key()] = {playback_.histories.size(), view.run_time_of(*workload)};
    if (shrunk(*workload)) part.shrinks_at = now_ + longest_grace(workload->spec.pod_sets);
    playback_.histories.push_back({metadata.controller() ? metadata.controller()->name : metadata.name,
                                   {metadata.namespace_, workload->spec.queue_name},
                                   view.cluster_queue_of(*workload),
                                   on_clock(metadata.creation_timestamp)});
    playback_.histories.back().workload = metadata.key();
    Resources request;
    for (const auto& pods : workload->spec.pod_sets)
      add(request, pod_requests(pods.template_.spec) * pods.count);
    playback_.histories.back().request = usages_.intern(request);
  }
  for (const auto& [key, part] : parts_) {
    const auto earlier = view.relatives_of(*view.workloads.at(key).workload).predecessor;
    if (!earlier) continue;
    parts_.at(earlier->metadata.key()).successor = key;
    slices_[part.history] = parts_.at(earlier->metadata.key()).history;
  }
  playback_.begin = playback_.end = on_clock(scenario.begin);
  for (const auto& row : overview_of(view.catalog)) {
    auto& branch = playback_.branches.emplace_back(QuotaBranch{row.subject, row.parent});
    for (const auto& [slot, amounts] : row.amounts) branch.quota[slot.second] += amounts.quota;
  }
}

/// Pods that are ready at once cannot time out, and dropping `waitForPodsReady` saves a write for each job.
Configuration TraceDriver::configuration() const {
  auto configuration = scenario_.view.configuration;
  auto& readiness = configuration.wait_for_pods_ready;
  if (readiness && scenario_.start_time == Duration{} && !readiness->block_admission &&
      readiness->requeuing_strategy.timestamp == RequeuingTimestamp::Eviction)
    readiness.reset();
  return configuration;
}

std::vector<Change> TraceDriver::opening() const {
  std::vector<Change> all;
  all.reserve(scenario_.view.surroundings.size());
  for (const auto& [subject, object] : scenario_.view.surroundings) all.push_back({object});
  for (const auto& workload : unfinished_in(scenario_.view)) all.push_back({without_dispatch(workload)});
  return all;
}

void TraceDriver::observe(const Change& change) {
  const auto workload = change.deleted ? nullptr : change.as<Workload>();
  if (const auto variant = change.as<Workload>(); variant && is_variant(*variant))
    Change{variant, change.deleted || !variant->status.reserved() || variant->status.checks_passed()}.apply_to(
        unchecked_variants_);
  auto* part = workload ? lookup(parts_, workload->metadata.key()) : nullptr;
  if (!part) return;
  part->workload = workload;
  changed_.insert(workload->metadata.key());
}

std::optional<Time> TraceDriver::next_event() const {
  std::optional<Time> next;
  if (over_) return next;
  if (!events_.empty()) next = events_.begin()->first;
  if (!arrivals_.empty()) no_later_than(next, scenario_.zero + scenario_.jobs[arrivals_.front()].submit);
  return next;
}

bool TraceDriver::awaits(Time timer) const {
  const auto is_pending = [](const auto& entry) {
    return entry.second.workload && !entry.second.workload->status.reserved();
  };
  if (over_ || std::ranges::none_of(parts_, is_pending)) return false;
  for (const auto& [key, part] : parts_) {
    if (part.known_to_run && part.workload && timer <= deadline_of(*part.workload, part.workload->status))
      return true;
  }
  const auto& view = scenario_.view;
  for (const auto& [key, queue] : view.catalog.cluster_queues) {
    const auto policy = view.catalog.time_policy(*queue);
    const auto longest = std::max({policy.promise_after, policy.protection(true), policy.protection(false),
                                   Duration(Seconds(policy.backfills ? 1 : 0))});
    if (timer <= now_ + longest) return true;
  }
  for (const auto& [key, budget] : view.catalog.budgets) {
    if (timer <= period_at(budget->spec, last_progress_).end) return true;
  }
  return timer <= view.maintenance_end();
}

bool TraceDriver::has_moves(Time now) const {
  return !over_ &&
         (!changed_.empty() || !unchecked_variants_.empty() || next_event().value_or(Time::max()) <= now);
}

TraceDriver::DriverOutput TraceDriver::take_moves(Time now) {
  now_ = now;
  playback_.end = on_clock(now);
  while (!events_.empty() && events_.begin()->first <= now)
    changed_.insert(events_.extract(events_.begin()).value().second);
  DriverOutput moves;
  for (const auto& [key, variant] : std::exchange(unchecked_variants_, {}))
    pass_checks(*variant, scenario_.view, moves);
  for (const auto& key : std::exchange(changed_, {})) {
    if (auto* part = lookup(parts_, key)) play(key, *part, moves);
  }
  for (; !arrivals_.empty() && scenario_.zero + scenario_.jobs[arrivals_.front()].submit <= now;
       arrivals_.pop_front())
    arrive(arrivals_.front(), moves);
  return moves;
}

void TraceDriver::arrive(std::size_t job, DriverOutput& moves) {
  const auto& entry = scenario_.jobs[job];
  Key key{entry.queue.namespace_, entry.name};
  while (parts_.contains(key)) key.name += fmt::format("#{}", entry.line);
  parts_[key] = {job, entry.runs_on ? std::nullopt : std::optional(entry.run_time)};
  if (entry.runs_on) parts_[key].known_to_run = entry.run_time;
  last_progress_ = now_;
  moves.edits.push_back({share(workload_of(scenario_, job, key, now_))});
}

void TraceDriver::play(const Key& key, SimulatedWorkload& part, DriverOutput& moves) {
  if (part.due) events_.erase({*part.due, key});
  const auto& status = part.workload->status;
  auto& history = playback_.histories[part.history];
  part.due = status.requeue_state.requeue_at;
  if (const auto gone = history.attempts.empty() ? end_of_grace(scenario_.view, key) : Time{}; gone > now_) {
    part.due = gone;
  } else if (part.workload->metadata.deletion_timestamp || status.finished()) {
    finish(part, moves);
  } else if (status.reserved() && status.evicted()) {
    part.due = play_evicted(part, moves);
  } else if (status.admitted()) {
    part.due = play_admitted(part, moves);
    over_ = over_ || (awaited_.erase(key) > 0 && awaited_.empty());
  } else if (status.reserved()) {
    pass_checks(*part.workload, scenario_.view, moves);
  }
  if (history.finish) {
    parts_.erase(key);
  } else if (part.due > now_) {
    events_.emplace(*part.due, key);
  }
}

std::optional<Time> TraceDriver::play_admitted(SimulatedWorkload& part, DriverOutput& moves) {
  const auto& workload = *part.workload;
  auto& attempts = playback_.histories[part.history].attempts;
  if (!std::exchange(part.has_attempt, true)) {
    // The condition's time is truncated to seconds, so use it only for workloads admitted before the
    // simulation.
    const auto* before = lookup(scenario_.view.workloads, workload.metadata.key());
    const bool was_running = attempts.empty() && before && before->workload->status.admitted();
    const auto since =
        was_running ? if_true(workload.status.conditions, names::admitted)->last_transition_time : now_;
    attempts.push_back(
        {.admitted = on_clock(since), .usage = usages_.intern(total_usage(current_charge(workload)))});
    if (was_running) attempts.back().start = on_clock(since);
    // A slice goes on with its job's run.
    if (const auto began = if_true(workload.status.conditions, names::admitted)->last_transition_time;
        began < as_stored(now_) && is_elastic(workload.metadata))
      attempts.back().start = on_clock(began);
    part.evicted_at.reset();
  }
  auto& attempt = attempts.back();
  auto due = part.known_to_run ? std::nullopt : deadline_of(workload, workload.status);
  if (const auto notice = preemption_notice_in(workload.status)) no_later_than(due, notice->stop);
  const auto start = scenario_.zero + attempt.start.value_or(attempt.admitted + scenario_.start_time);
  if (start > now_) return std::min(start, due.value_or(start));
  attempt.start = on_clock(start);
  if (part.run_time && start + *part.run_time <= now_) {
    end_job(part, moves);
    return std::nullopt;
  }
  if (const auto gone = play_shrink(part, moves)) no_later_than(due, *gone);
  if (reports_readiness_ && !holds(workload.status.conditions, names::pods_ready)) {
    moves.reports.emplace_back(Ready{Basis::of(workload)});
  }
  if (part.run_time) no_later_than(due, start + *part.run_time);
  if (part.known_to_run && start + *part.known_to_run > now_) no_later_than(due, start + *part.known_to_run);
  return due;
}

std::optional<Time> TraceDriver::play_shrink(SimulatedWorkload& part, DriverOutput& moves) {
  const auto smaller = shrunk(*part.workload);
  if (smaller && !part.shrinks_at) part.shrinks_at = now_ + scenario_.stop_time;
  if (smaller && part.shrinks_at > now_) return part.shrinks_at;
  if (smaller) {
    moves.edits.push_back({smaller});
    auto& attempts = playback_.histories[part.history].attempts;
    attempts.back().end = on_clock(now_);
    attempts.push_back({.admitted = on_clock(now_),
                        .start = attempts.back().start,
                        .usage = usages_.intern(total_usage(current_charge(*smaller)))});
  }
  return part.shrinks_at = std::nullopt;
}

std::optional<Time> TraceDriver::play_evicted(SimulatedWorkload& part, DriverOutput& moves) {
  const auto& workload = *part.workload;
  auto& attempts = playback_.histories[part.history].attempts;
  if (!part.evicted_at) part.evicted_at = now_;
  const bool at_its_limit =
      if_true(workload.status.conditions, names::evicted)->reason.ends_with("MaximumExecutionTimeExceeded");
  // The limit counts from a time in whole seconds, and so can end up to a second early.
  const auto start = part.has_attempt ? attempts.back().start : std::nullopt;
  const bool is_done =
      start && part.run_time && as_stored(scenario_.zero + *start) + *part.run_time <= *part.evicted_at;
  if (is_done && (at_its_limit || scenario_.zero + *start + *part.run_time <= now_)) {
    end_job(part, moves);
    return std::nullopt;
  }
  const auto stopped = *part.evicted_at + (part.has_attempt ? scenario_.stop_time : Duration{});
  if (stopped > now_) return stopped;
  if (at_its_limit) {
    playback_.histories[part.history].timed_out = true;
    end_job(part, moves);
    return std::nullopt;
  }
  if (std::exchange(part.has_attempt, false)) {
    attempts.back().end = on_clock(now_);
    attempts.back().evicted = true;
  }
  // The job queues again at its latest size, which that slice has.
  if (part.successor && parts_.contains(*part.successor)) {
    finish(part, moves);
    return std::nullopt;
  }
  remove_pods(part, moves);
  moves.reports.emplace_back(Stopped{Basis::of(workload)});
  return std::nullopt;
}

void TraceDriver::end_job(SimulatedWorkload& part, DriverOutput& moves) {
  if (const auto slice = part.successor ? parts_.extract(*part.successor) : decltype(parts_)::node_type{}) {
    playback_.histories[slice.mapped().history].reason = "Its job ended before it could grow";
    moves.edits.push_back({slice.mapped().workload, true});
    over_ = over_ || (awaited_.erase(slice.key()) > 0 && awaited_.empty());
  }
  finish(part, moves);
}

void TraceDriver::finish(SimulatedWorkload& part, DriverOutput& moves) {
  auto& history = playback_.histories[part.history];
  history.finish = on_clock(now_);
  if (part.has_attempt) history.attempts.back().end = history.finish;
  remove_pods(part, moves);
  moves.edits.push_back({part.workload, true});
  ++finished_;
  last_progress_ = now_;
}

void TraceDriver::remove_pods(const SimulatedWorkload& part, DriverOutput& moves) {
  if (const auto found = pod_deletions_.extract(part.workload->metadata.key()))
    std::ranges::copy(found.mapped(), std::back_inserter(moves.edits));
}

/// With a Topology, a stored reason does not tell whether quota or Nodes are short.
std::string TraceDriver::why_it_waits(const SimulatedWorkload& part, IdleOutlooks& outlooks) const {
  const auto& view = scenario_.view;
  const bool is_placed = !placed_flavors_of(view, playback_.histories[part.history].cluster_queue).empty();
  const auto state =
      is_placed && scenario_.until_admitted.empty() ? view.state_of({part.workload}) : WorkloadState{};
  const auto* pending = std::get_if<PendingWorkload>(&state);
  const auto* idle = outlooks.of(pending);
  if (idle && idle->never_fits) return why_it_never_fits(*idle, view, *pending->footprint);
  if (idle && !idle->outages.empty()) return describe(idle->outages);
  const auto* stored = find_condition(part.workload->status.conditions, names::quota_reserved);
  return stored ? stored->message : "";
}

Playback TraceDriver::playback() && {
  IdleOutlooks outlooks(scenario_.view, now_);
  for (const auto& [key, part] : parts_) {
    if (part.workload && !part.workload->status.reserved())
      playback_.histories[part.history].reason = why_it_waits(part, outlooks);
  }
  // A forecast is about Workloads, and any other result about jobs.
  if (!scenario_.until_admitted.empty()) return std::move(playback_);
  auto& histories = playback_.histories;
  for (const auto& [slice, job] : slices_) append_slice(histories[slice], histories[job]);
  for (const auto& [slice, job] : slices_)
    histories.erase(histories.begin() + static_cast<std::ptrdiff_t>(slice));
  return std::move(playback_);
}

}  // namespace oncue
