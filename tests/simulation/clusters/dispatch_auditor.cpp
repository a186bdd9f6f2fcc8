#include "tests/simulation/clusters/dispatch_auditor.hpp"

#include "core/common/lookup.hpp"
#include "core/model/all_kinds.hpp"
#include "tests/simulation/clusters/fleet_users.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

/// How long anything may take when nothing is wrong.
constexpr Seconds prompt{5};
/// How long the manager may take to notice that a worker is lost.
constexpr Seconds time_to_notice{20};
/// After that, no trouble has any effect left.
constexpr Seconds aftermath{60};

/// What the manager may patch in its copies, as JSON pointers.
constexpr std::array dispatchers_fields{"/metadata/resourceVersion",
                                        "/metadata/annotations",
                                        "/metadata/labels",
                                        "/spec/active",
                                        "/spec/priority",
                                        "/spec/podSets",
                                        "/spec/parallelism",
                                        "/spec/replicas",
                                        "/status/preemptionGates"};

bool other_checks_passed(const Workload& workload) {
  return std::ranges::all_of(workload.status.admission_checks, [](const AdmissionCheckState& each) {
    return each.name == multikueue_check || each.state == CheckState::Ready;
  });
}

bool holds_quota(const Workload& workload) { return workload.status.reserved() && !workload.status.finished(); }

bool has_open_gate(const Workload& workload) {
  return std::ranges::any_of(workload.status.preemption_gates,
                             [](const auto& gate) { return gate.position == GatePosition::Open; });
}

/// Of a condition that is True in `after`, and was not in `before`.
std::string new_reason(const Ref<Workload>& before, const Workload& after, const char* type) {
  const auto* condition = if_true(after.status.conditions, type);
  return condition && !(before && holds(before->status.conditions, type)) ? condition->reason : "";
}

Ref<Workload> workload_before(const Revision& revision) {
  return revision.before ? Change{revision.before->object}.as<Workload>() : nullptr;
}

/// The longest time from a loss until the jobs are dispatched again, by the manual.
Duration time_to_give_up(Duration timeout) {
  const auto stopping = simulated_grace_period + std::max<Duration>(Seconds(5), timeout / 10);
  return std::max({timeout, timeout / 2 + stopping, Seconds(5) + stopping});
}

}  // namespace

bool DispatchAuditor::is_calm(const Member& worker, Duration span) const {
  return !worker.is_lost &&
         std::max(worker.unreachable_until, fleet_.manager().unwell_until) + span < timeline_.now();
}

bool DispatchAuditor::has_timed_out(const Member& worker) const {
  const auto timeout = fleet_.settings().worker_lost_timeout;
  if (!timeout) return false;
  const auto standing = value_of(standings_, worker.name);
  if (standing.inactive_since && *standing.inactive_since + *timeout <= timeline_.now()) return true;
  // The decision may be stored after the worker's return.
  const auto [from, until] = standing.last_inactive;
  const bool is_recent = std::max(until, fleet_.manager().unwell_until) + prompt >= timeline_.now();
  return is_recent && from + *timeout <= until;
}

bool DispatchAuditor::has_missed_lease(const Member& worker, const Submission& submission) {
  const auto* lease = lookup(histories_[submission.id].leases, worker.name);
  return lease && worker.unwell_until >= *lease;
}

void DispatchAuditor::check(const Member& cluster, const Revision& revision) {
  const auto& stored = *revision.after;
  if (stored.kind->name != "Secret")
    require(stored.text.find(worker_token) == std::string::npos, stored.metadata(), "it shows a kubeconfig");
  if (const auto worker = Change{stored.object}.as<MultiKueueCluster>())
    return check_cluster(*worker, revision.deleted);
  if (stored.metadata().labels.contains(foreign_label)) return check_foreign(revision);
  auto* submission = submissions_.owner_of(stored);
  if (!submission) return;
  const bool ran = submission->runs_on(cluster);
  auto& objects = submission->objects[cluster.name];
  revision.deleted ? (void)objects.erase(stored.subject())
                   : (void)objects.insert_or_assign(stored.subject(), as_part(revision.after));
  if (&cluster == &fleet_.manager()) return check_on_manager(*submission, revision);
  check_on_worker(cluster, *submission, revision);
  const bool runs = submission->runs_on(cluster);
  if (runs && !ran) check_start(cluster, *submission);
  // One Pod of a group can succeed before the next has started.
  const auto pod = Change{stored.object}.as<Pod>();
  const bool has_succeeded = pod && pod->status.phase == "Succeeded" && !pod->metadata.deletion_timestamp;
  if (ran && !runs && !has_succeeded && !histories_[submission->id].has_ended_on_worker)
    submission->require(submission->is_disturbed, "it was stopped for nothing on " + cluster.name);
}

void DispatchAuditor::check_cluster(const MultiKueueCluster& cluster, bool deleted) {
  const auto& worker = **std::ranges::find(fleet_.workers, cluster.metadata.name, &Member::name);
  auto& standing = standings_[worker.name];
  standing.is_gone = deleted || cluster.is_declared_gone();
  const auto* active = deleted ? nullptr : find_condition(cluster.status.conditions, names::active);
  if (!active || active->status == "True") {
    if (standing.inactive_since) standing.last_inactive = {*standing.inactive_since, timeline_.now()};
    return standing.inactive_since.reset();
  }
  const auto since = active->last_transition_time;
  if (standing.inactive_since) {
    require(
        since == *standing.inactive_since || !worker.is_lost || worker.unreachable_until + aftermath > since,
        cluster.metadata, "the time of its loss has moved");
  } else if (!standing.is_gone) {
    require(!is_calm(worker, aftermath), cluster.metadata, "it is inactive, though nothing is wrong with it");
  }
  standing.inactive_since = since;
}

void DispatchAuditor::check_foreign(const Revision& revision) {
  const auto& after = revision.after->metadata();
  if (!revision.before || deleted_.contains(after.uid)) return;
  require(!revision.deleted && !after.deletion_timestamp, after, "it is not the manager's, but was deleted");
  const auto& before = revision.before->metadata();
  require(before.labels == after.labels && before.annotations == after.annotations, after,
          "it is not the manager's, but was marked");
  if (const auto workload = workload_before(revision))
    require(workload->spec == Change{revision.after->object}.as<Workload>()->spec, after,
            "it is not the manager's, but was edited");
}

void DispatchAuditor::check_on_manager(Submission& submission, const Revision& revision) {
  const Change change{revision.after->object};
  auto& history = histories_[submission.id];
  if (const auto workload = change.as<Workload>())
    return check_original(submission, workload_before(revision), *workload, revision.deleted);
  const bool is_going = revision.deleted || revision.after->metadata().deletion_timestamp;
  if (revision.after->kind->name == submission.kind && is_going) {
    submission.require(
        submission.is_disturbed || history.has_ended_on_worker || fleet_.settings().worker_lost_timeout,
        "it was deleted on the manager for nothing");
    submission.is_withdrawn = submission.is_disturbed = true;
  }
  if (submission.has_ended_on(fleet_.manager())) {
    submission.require(history.has_ended_on_worker || submission.is_withdrawn || submission.is_tampered_with,
                       "it has ended, but no copy has");
    history.is_finished = true;
  }
  const auto pod = change.as<Pod>();
  if (!pod) return;
  submission.require(!pod->spec.scheduling_gates.empty(), "a Pod of it can run on the manager");
  const auto* scheduled = find_condition(pod->status.conditions, "PodScheduled");
  submission.require(!scheduled || scheduled->reason != "Unschedulable",
                     "its Pod on the manager would trigger an autoscaler");
}

void DispatchAuditor::note_offers(const Submission& submission, const Workload& workload, bool deleted) {
  auto& history = histories_[submission.id];
  const auto& status = workload.status;
  const bool is_ready = !deleted && holds_quota(workload) && !status.evicted() && other_checks_passed(workload);
  const auto set = [&](Time& until, bool holds) { until = holds ? never : std::min(until, timeline_.now()); };
  const auto originals = submission.workloads_on(fleet_.manager());
  for (const auto* worker : fleet_.workers) {
    const auto& name = worker->name;
    const bool is_chosen = std::ranges::any_of(originals, [&](const Ref<Workload>& each) {
      return each->status.cluster_name == name && holds_quota(*each) && !each->status.evicted();
    });
    set(history.chosen_until[name], is_chosen);
    set(history.offered_until[{workload.metadata.name, name}],
        is_ready && (is_chosen || contains(status.nominated_cluster_names, name)));
  }
}

void DispatchAuditor::check_original(Submission& submission, const Ref<Workload>& before, const Workload& after,
                                     bool deleted) {
  note_offers(submission, after, deleted);
  if (!before) return;
  auto& history = histories_[submission.id];
  const auto& chosen = after.status.cluster_name;
  const auto& was_chosen = before->status.cluster_name;
  if (!chosen.empty() && chosen != was_chosen) {
    submission.require(was_chosen.empty(), "it went from one worker straight to another");
    // An eviction that came after the choice may be stored in the same write.
    submission.require(holds_quota(*before) && !before->status.evicted() && other_checks_passed(*before),
                       "a worker was chosen before the other checks passed, or during an eviction");
    submission.require(submission.is_elastic || history.admissions.contains({chosen, after.metadata.name}),
                       chosen + " was chosen, but has not admitted it");
  }
  if (!new_reason(before, after, names::admitted).empty())
    submission.require(!chosen.empty(), "it is admitted without a worker");
  if (const auto reason = new_reason(before, after, names::evicted); !reason.empty() && !was_chosen.empty()) {
    fleet_.count(reason == "AdmissionCheck" ? "RetriedByManager" : reason + "OnManager");
    if (!submission.spoilt_workers.contains(was_chosen) &&
        if_true(after.status.conditions, names::evicted)->message.find("was refused") != std::string::npos)
      passed_over_until_ = timeline_.now() + std::chrono::minutes(10);
    submission.is_disturbed = submission.is_disturbed || reason == "Preempted" ||
                              std::ranges::any_of(fleet_.workers, [&](const Member* each) {
                                return each->name == was_chosen && has_timed_out(*each);
                              });
  }
  const auto ending = new_reason(before, after, names::finished);
  if (ending == names::slice_replaced) fleet_.count("SliceReplaced");
  if (ending == "Succeeded" || ending == "Failed") {
    fleet_.count(submission.kind + "Finished");
    submission.require(history.has_ended_on_worker || submission.is_withdrawn ||
                           (submission.kind == "Pod" && submission.is_tampered_with),
                       "its Workload has finished, but no copy has");
    history.is_finished = true;
  }
  if (!was_chosen.empty() && chosen.empty()) check_release(submission, "its worker was given up");
  if (holds_quota(*before) && (deleted || !holds_quota(after)))
    check_release(submission, "its quota was freed");
}

void DispatchAuditor::check_release(Submission& submission, const std::string& what) {
  auto& history = histories_[submission.id];
  if (submission.is_deleted_by_user || history.has_ended_on_worker) return;
  const auto others = submission.workloads_on(fleet_.manager());
  for (const auto* worker : fleet_.workers) {
    const auto takes_over = [&](const Ref<Workload>& slice) {
      return holds_quota(*slice) && slice->status.cluster_name == worker->name;
    };
    if (!submission.runs_on(*worker) && has_timed_out(*worker) && !submission.workloads_on(*worker).empty())
      fleet_.count("FencedInTime");
    if (!submission.runs_on(*worker) || history.abandoned.contains(worker->name) ||
        std::ranges::any_of(others, takes_over))
      continue;
    submission.require(has_timed_out(*worker) && has_missed_lease(*worker, submission),
                       what + " while it runs on " + worker->name);
    history.abandoned.insert(worker->name);
    fleet_.count("LeaseMissed");
  }
}

void DispatchAuditor::check_on_worker(const Member& worker, Submission& submission, const Revision& revision) {
  auto& history = histories_[submission.id];
  if (const auto copy = Change{revision.after->object}.as<Workload>(); copy && !revision.deleted)
    check_copy(worker, submission, workload_before(revision), *copy);
  if (submission.has_ended_on(worker)) history.has_ended_on_worker = true;
  if (submission.on(worker).empty()) {
    history.abandoned.erase(worker.name);
    history.leases.erase(worker.name);
  }
}

void DispatchAuditor::check_copy(const Member& worker, Submission& submission, const Ref<Workload>& before,
                                 const Workload& after) {
  auto& history = histories_[submission.id];
  const auto now = timeline_.now();
  if (after.status.admitted()) history.admissions.emplace(worker.name, after.metadata.name);
  const auto lease = parse_time(value_of(after.metadata.annotations, names::lease_annotation));
  if (lease) history.leases[worker.name] = std::max(history.leases[worker.name], *lease);
  if (new_reason(before, after, names::finished) == "OutOfSync") fleet_.count("CopyOutOfSync");
  if (new_reason(before, after, names::evicted) == "Preempted") {
    fleet_.count("PreemptedOnWorker");
    submission.is_disturbed = true;
  }
  if (!new_reason(before, after, names::deactivation_target).empty() && lease && *lease <= now &&
      !submission.is_disturbed) {
    submission.require(!is_calm(worker, aftermath) || worker.unwell_until + aftermath > now,
                       "its lease has expired, though nothing is wrong");
    submission.is_disturbed = true;
  }
  if (!before || has_open_gate(*before) || !has_open_gate(after)) return;
  fleet_.count("PreemptionGateOpened");
  for (const auto* other : fleet_.workers) {
    const bool preempts_too =
        other != &worker && history.gates_opened[other->name] + aftermath > now &&
        std::ranges::any_of(submission.workloads_on(*other), [&](const Ref<Workload>& each) {
          return each->metadata.name == after.metadata.name && has_open_gate(*each);
        });
    submission.require(!preempts_too || !is_calm(*other, aftermath) || !is_calm(worker, aftermath),
                       "two workers may preempt for it at once");
  }
  history.gates_opened[worker.name] = now;
}

void DispatchAuditor::check_start(const Member& worker, const Submission& submission) {
  auto& history = histories_[submission.id];
  fleet_.count(++history.runs > 1 ? "RanAgain" : submission.kind + "Ran");
  submission.require(!history.is_finished, "it has finished, but runs again on " + worker.name);
  for (const auto* other : fleet_.workers) {
    if (other == &worker || !submission.runs_on(*other)) continue;
    submission.require(has_missed_lease(*other, submission) || has_missed_lease(worker, submission),
                       fmt::format("it runs on both {} and {}", other->name, worker.name));
  }
}

void DispatchAuditor::check(const Member& worker, const HttpRequest& request) {
  if (request.method == "GET" || request.target.ends_with("/explanations")) return;
  const auto body = parse_json(request.body);
  const Metadata subject{.name = worker.name + request.target};
  if (request.method == "POST") return check_creation(worker, body);
  if (request.method == "DELETE")
    return require(!at_path(body, "preconditions.uid").is_null(), subject,
                   "this could delete another's object");
  require(request.method == "PATCH" && !at_path(body, "metadata.resourceVersion").is_null(), subject,
          "this could edit another's object");
  const auto changed = body.flatten();
  for (const auto& item : changed.items()) {
    if (std::ranges::none_of(dispatchers_fields,
                             [&](const char* field) { return item.key().starts_with(field); }))
      throw Violation(
          fmt::format("{}: the dispatcher wrote {}, which is not its own", subject.name, item.key()));
  }
}

void DispatchAuditor::check_creation(const Member& worker, const Json& object) {
  const auto name = text_of(at_path(object, "metadata.name"));
  const bool is_workload = object.at("kind") == "Workload";
  const auto& labels = at_path(object, "metadata.labels");
  const auto& submission = submissions_.at(
      text_of(is_workload ? object.at(Json::json_pointer("/spec/podSets/0/template/spec/containers/0/image"))
                          : member(labels, submission_label)));
  submission.require(member(labels, names::origin_label) == "multikueue", "its copy lacks the origin");
  submission.require(at_path(object, "spec.ttlSecondsAfterFinished").is_null(), "its copy would delete itself");
  auto& history = histories_[submission.id];
  const auto until =
      is_workload ? history.offered_until[{name, worker.name}] : history.chosen_until[worker.name];
  submission.require(until != Time{} && (until >= timeline_.now() - prompt || !is_calm(worker, aftermath)),
                     fmt::format("{} was copied to {} when it was not due there", name, worker.name));
}

void DispatchAuditor::check_deadlines() {
  const auto now = timeline_.now();
  const auto well_since = fleet_.manager().unwell_until;
  const auto timeout = fleet_.settings().worker_lost_timeout;
  for (const auto* worker : fleet_.workers) {
    auto& standing = standings_[worker->name];
    standing.lost_since = worker->is_lost ? standing.lost_since.value_or(now) : std::optional<Time>();
    if (!worker->is_lost || !fleet_.manager().get<MultiKueueCluster>(worker->name)) continue;
    if (std::max(*standing.lost_since, well_since) + time_to_notice < now)
      require(standing.inactive_since.has_value(), {.name = worker->name}, "its loss has not been noticed");
    if (!timeout || !standing.inactive_since ||
        std::max({std::max(*standing.inactive_since, *standing.lost_since) + time_to_give_up(*timeout),
                  well_since}) +
                2 * prompt >
            now)
      continue;
    for (const auto& [id, submission] : submissions_) {
      for (const auto& workload : submission.workloads_on(fleet_.manager()))
        submission.require(workload->status.cluster_name != worker->name, "its worker's timeout has passed");
    }
  }
}

}  // namespace oncue::test
