#include "core/lifecycle/tracker.hpp"

#include <utility>

#include "core/common/lookup.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/preemption_gates.hpp"
#include "core/lifecycle/time_limits.hpp"
#include "core/lifecycle/variant_family.hpp"
#include "core/model/extra_usage.hpp"
#include "core/model/priority_boost.hpp"
#include "core/model/variants.hpp"
#include "core/quota/budgets.hpp"
#include "core/quota/partial_charges.hpp"

namespace oncue {
namespace {

constexpr std::chrono::minutes set_aside_for{5};

/// The timestamp for queue order. An eviction by an admission check or, by default, for a PodsReady timeout
/// sends the workload to the back. After any other eviction it keeps its place.
Time queued_at(const Workload& workload, const Configuration& configuration) {
  const auto& readiness = configuration.wait_for_pods_ready;
  const bool keeps_place = readiness && readiness->requeuing_strategy.timestamp == RequeuingTimestamp::Creation;
  const auto* eviction = if_true(workload.status.conditions, names::evicted);
  if (eviction &&
      (eviction->reason == "AdmissionCheck" || (eviction->reason == "PodsReadyTimeout" && !keeps_place))) {
    return eviction->last_transition_time;
  }
  return workload.metadata.creation_timestamp;
}

/// Of the workloads without a footprint, `pendingWorkloads` counts those with invalid requests, but not those
/// with a device problem.
bool counts_as_pending(const Workload& workload, const Relatives& relatives,
                       const Footprint::Measurement& measurement) {
  const auto* problem = std::get_if<Unmeasurable>(&measurement);
  return problem && !problem->about_devices && !why_not_queued(workload, relatives);
}

/// `spec.priority`, with any boost in the annotations of `boosted`.
std::int32_t effective_priority(const Workload& workload, const Workload& boosted,
                                const Configuration& configuration) {
  const std::int64_t priority = workload.spec.priority.value_or(0);
  const auto* text = configuration.features.priority_boost
                         ? lookup(boosted.metadata.annotations, names::priority_boost_annotation)
                         : nullptr;
  const auto boost = text ? parse_boost(*text).value_or(0) : 0;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(priority + boost, INT32_MIN, INT32_MAX));
}

std::string family_of(const Workload& workload) {
  if (is_variant_parent(workload)) return workload.metadata.uid;
  return is_elastic(workload.metadata) ? workload.metadata.namespace_ + "/" + chain_name(workload) : "";
}

/// The Workload whose quota this one takes over. Null if there is none.
const Workload* replaced_by(const Workload& workload, const Relatives& relatives) {
  if (relatives.predecessor) return relatives.predecessor.get();
  return is_variant_parent(workload) ? VariantFamily(workload, relatives).admitted() : nullptr;
}

/// Once a variant is admitted, its parent is charged in its place. If it is evicted, only the parent can have
/// Pods.
bool is_charged_through_parent(const Workload& workload, const Relatives& relatives) {
  return is_variant(workload) && workload.status.admitted() &&
         (!relatives.parent || relatives.parent->status.reserved() || workload.status.evicted());
}

PendingWorkload as_pending(const Workload& workload, Identity identity, Ref<Footprint> footprint) {
  PendingWorkload pending{std::move(identity), std::move(footprint), workload.metadata.creation_timestamp};
  pending.was_sent_back = pending.rank.timestamp != workload.metadata.creation_timestamp;
  const auto& conditions = workload.status.conditions;
  const auto* waiting = find_condition(conditions, names::quota_reserved);
  // `Requeued` stays True from one preemption to the next, and so misses the later one.
  if (const auto* requeued = if_true(conditions, names::requeued); requeued && waiting)
    pending.waiting_since = std::max(requeued->last_transition_time, waiting->last_transition_time);
  if (const auto promise = waiting ? promise_in(*waiting) : std::nullopt)
    pending.promised_start = promise->start;
  return pending;
}

ReservingWorkload as_holding(const Workload& workload, Identity identity, const FootprintInputs& inputs,
                             const OptionalFeatures& features) {
  const auto& status = workload.status;
  ReservingWorkload holding{std::move(identity), current_charge(workload),
                            if_true(status.conditions, names::quota_reserved)->last_transition_time};
  holding.admitted = status.admitted();
  holding.pods_ready = holds(status.conditions, names::pods_ready);
  holding.checks_passed = status.checks_passed();
  holding.needs = needs_while_reserved(workload, inputs, features);
  if (holding.admitted) holding.admitted_at = if_true(status.conditions, names::admitted)->last_transition_time;
  holding.stops_at = stopping_since(workload);
  if (const auto notice = holding.stops_at ? std::nullopt : preemption_notice_in(status)) {
    holding.stops_at = notice->stop;
    holding.notice = ReservingWorkload::Notice::Given;
  }
  holding.evicting = holding.stops_at.has_value();
  if (holds(status.conditions, names::over_budget)) mark_over_budget(holding);
  if (!is_elastic(workload.metadata)) return holding;
  // Growing must not make a job newer than those that came while it ran, or they could preempt it.
  holding.rank.timestamp = std::min(holding.rank.timestamp, holding.admitted_at.value_or(never));
  // The manager cannot see a dispatched job's Pods go, and so does not shrink it.
  if (status.cluster_name.empty()) holding.min_pods = min_pods_of(workload);
  holding.shrink_to = unmet_targets(holding.admission, shrink_target_of(workload), {});
  return holding;
}

/// Copies the scheduler's decisions that can follow a reservation.
void copy_later_decisions(const Intent& from, Intent& to) {
  to.preemption = from.preemption;
  to.shrink_to = from.shrink_to;
  to.reprieved = from.reprieved;
  to.placement = from.placement;
  to.unplaced = from.unplaced;
  to.displacement = from.displacement;
  to.requirements = from.requirements;
}

}  // namespace

Ref<Workload> Tracker::observe(Ref<Workload> workload) {
  const bool reserved = workload->status.reserved();
  if (reserved != workload_->status.reserved()) {
    attempt_began_ = workload->metadata.resource_version;
    Intent next{.ending = intent_.ending, .priority = intent_.priority, .set_aside = intent_.set_aside};
    if (is_elastic(workload->metadata)) next.ending.reset();
    // The scheduler may have sent later decisions, such as `Preempt`, before its reservation was stored.
    if (reserved) copy_later_decisions(intent_, next);
    // The dispatcher may have seen the reservation first.
    if (intent_.dispatch && is_current(intent_.dispatch->basis)) next.dispatch = intent_.dispatch;
    intent_ = std::move(next);
  }
  const bool resized = workload->spec.pod_sets != workload_->spec.pod_sets;
  if (resized) resized_at_ = workload->metadata.resource_version;
  if (resized || intent_.reclaimable == workload->status.reclaimable_pods) intent_.reclaimable.reset();
  // Forget a verdict once it is stored. Otherwise it would overwrite a later one from another writer.
  for (const auto& check : workload->status.admission_checks) {
    const auto* verdict = lookup(intent_.verdicts, check.name);
    if (verdict && verdict->state != CheckState::Retry && verdict->state == check.state &&
        verdict->message == check.message && verdict->pod_set_updates == check.pod_set_updates) {
      intent_.verdicts.erase(check.name);
    }
  }
  return std::exchange(workload_, std::move(workload));
}

bool Tracker::take(const Decision& decision) {
  if (ticket_of(decision) != ticket()) return false;
  std::visit(Visitor{[&](const Reserve& reserve) {
                       intent_.reservation = share(reserve);
                       intent_.requirements = shared(reserve.requirements);
                     },
                     [&](const Unfit& unfit) {
                       intent_.pending_reason = unfit.reason;
                       intent_.requirements = shared(unfit.requirements);
                     },
                     [&](const Preempt& preempt) {
                       if (!preempt.shrink_to.empty()) {
                         auto targets = preempt.shrink_to;
                         if (intent_.shrink_to)
                           targets.insert(intent_.shrink_to->begin(), intent_.shrink_to->end());
                         intent_.shrink_to = share(std::move(targets));
                         return;
                       }
                       intent_.preemption = share(preempt);
                       intent_.reprieved = false;
                     },
                     [&](const Reprieve&) {
                       intent_.preemption.reset();
                       intent_.reprieved = true;
                     },
                     [&](const Place& place) { intent_.placement = share(place.admission); },
                     [&](const Unplaced& unplaced) { intent_.unplaced = unplaced.reason; },
                     [&](const Displace& displace) { intent_.displacement = share(displace); },
                     [&](const Restate& restate) { intent_.requirements = shared(restate.requirements); }},
             decision);
  return true;
}

bool Tracker::is_current(const Basis& basis) const {
  return basis.uid == workload_->metadata.uid && basis.version >= attempt_began_;
}

void Tracker::take(const JobReport& report) {
  if (const auto* end = std::get_if<End>(&report)) {
    // A slice that was ended while it waited may have taken over its job's Pods since.
    if (is_elastic(workload_->metadata) ? is_current(end->basis) : end->basis.uid == workload_->metadata.uid)
      intent_.ending = share(*end);
  } else if (is_current(std::visit([](const auto& each) { return each.basis; }, report))) {
    if (const auto* ready = std::get_if<Ready>(&report)) intent_.pods_ready = ready->pods_ready;
    if (const auto* reclaim = std::get_if<Reclaim>(&report); reclaim && reclaim->basis.version >= resized_at_)
      intent_.reclaimable = reclaim->pods;
    if (const auto* pods = std::get_if<PodsMissing>(&report)) intent_.pods_missing = pods->missing;
    if (const auto* refused = std::get_if<StartRefused>(&report))
      intent_.start_refusal = share(refused->message);
    if (std::holds_alternative<Stopped>(report)) intent_.stopped = true;
  }
}

void Tracker::take(const Verdict& verdict) {
  if (is_current(verdict.basis)) intent_.verdicts[verdict.check.name] = verdict.check;
}

void Tracker::take(const Dispatch& dispatch) {
  if (const auto& ending = dispatch.ending) take(End{dispatch.basis, ending->reason, ending->message});
  if (!is_current(dispatch.basis)) return;
  if (dispatch.check) take(Verdict{dispatch.basis, *dispatch.check});
  if (dispatch.pods_ready) intent_.pods_ready = dispatch.pods_ready;
  intent_.dispatch = share(dispatch);
}

void Tracker::take_priority(std::optional<std::int32_t> priority) { intent_.priority = priority; }

void Tracker::take_refusal(const WriteRefusal* refusal, Time now) {
  if (refusal && refusal->is_lasting()) {
    intent_.set_aside = share(SetAside{refusal->message, refusal->latest + set_aside_for});
  } else if (intent_.set_aside && intent_.set_aside->until <= now) {
    intent_.set_aside.reset();
  }
}

Identity Tracker::identity_in(const Workload& workload, const Configuration& configuration,
                              const Relatives& relatives) const {
  const auto& main = relatives.parent ? *relatives.parent : workload;
  const auto* replaced = replaced_by(workload, relatives);
  const auto& [metadata, spec, status] = workload;
  const auto* preempted =
      if_true(status.conditions, preemption_notice_in(status) ? names::preemption_notice : names::preempted);
  return {
      .ticket = ticket(),
      .local_queue = {metadata.namespace_, spec.queue_name},
      .rank = {effective_priority(workload, main, configuration), queued_at(workload, configuration), arrival_},
      .job_uid = value_of(metadata.labels, names::job_uid_label),
      .preempted_by = preempted ? preemptor_in(*preempted).uid : "",
      .limit = time_limit_of(main),
      .user = user_of(main.metadata),
      .replaces = replaced ? replaced->metadata.name : "",
      .may_preempt =
          !configuration.features.preemption_gates || !(has_closed_gate(workload) || has_closed_gate(main)),
      .family = family_of(main)};
}

WorkloadState Tracker::state(const Configuration& configuration) const {
  if (const auto* pending = std::get_if<ToldPending>(&told_))
    return as_pending(*pending->workload, identity_in(*pending->workload, configuration), pending->footprint);
  const auto& other = std::get<Ref<WorkloadState>>(told_);
  return other ? *other : WorkloadState{};
}

WorkloadState Tracker::state_of(const FootprintInputs& inputs, const Configuration& configuration,
                                const Relatives& relatives) const {
  const auto& status = workload_->status;
  const bool has_no_pods = intent_.ending || (intent_.stopped && status.evicted());
  if (status.finished() || (intent_.set_aside && has_no_pods) ||
      is_charged_through_parent(*workload_, relatives))
    return {};
  auto identity = identity_in(*workload_, configuration, relatives);
  if (status.reserved()) return as_holding(*workload_, std::move(identity), inputs, configuration.features);
  if (intent_.ending || relatives.successor) return {};
  const auto* footprint = std::get_if<Ref<Footprint>>(&*measurement_);
  if (footprint && !why_not_queued(*workload_, relatives)) {
    if (intent_.set_aside) return BlockedWorkload{std::move(identity)};
    return as_pending(*workload_, std::move(identity), *footprint);
  }
  return counts_as_pending(*workload_, relatives, *measurement_)
             ? WorkloadState{BlockedWorkload{std::move(identity)}}
             : WorkloadState{};
}

bool Tracker::refresh_state(const FootprintInputs& inputs, const Configuration& configuration,
                            const Relatives& relatives) {
  // Cleared here and not in `observe`, where a write of another priority could still be in flight.
  if (intent_.priority == workload_->spec.priority) intent_.priority.reset();
  measurement_.reset();
  if (!workload_->status.reserved() && !workload_->status.finished()) {
    measurement_ = Footprint::measure(*workload_, inputs, configuration.resources, configuration.features);
  }
  auto next = state_of(inputs, configuration, relatives);
  const bool changed = next != state(configuration);
  if (changed && !workload_->status.reserved()) {
    ++revision_;
    intent_.reservation.reset();
    intent_.pending_reason.reset();
    copy_later_decisions({}, intent_);
    if (!std::holds_alternative<std::monostate>(next)) identity_of(next).ticket.revision = revision_;
  }
  if (const auto* pending = std::get_if<PendingWorkload>(&next); pending && relatives.empty()) {
    told_ = ToldPending{workload_, pending->footprint};
  } else if (changed || pending) {
    told_ = std::holds_alternative<std::monostate>(next) ? nullptr : share(std::move(next));
  }
  return changed;
}

Transition Tracker::next_step(const Configuration& configuration, Time now, const Relatives& relatives) const {
  return next_transition(*workload_, relatives, intent_, measurement_, configuration, now);
}

}  // namespace oncue
