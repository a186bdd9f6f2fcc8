#include "core/scheduling/cycle/scheduling_cycle.hpp"

#include <algorithm>
#include <utility>

#include "core/common/invariant.hpp"
#include "core/common/lookup.hpp"
#include "core/scheduling/promises/deadlines.hpp"
#include "core/scheduling/promises/renewal.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

/// The workloads that may be the head once the queue's preemptor is admitted: the next in its equivalence
/// class, and the first of another class.
std::vector<const PendingWorkload*> next_pending(const ClusterQueueState& queue) {
  std::vector<const PendingWorkload*> next;
  if (const auto* alike = queue.pending_queue.next_equivalent(*queue.preemptor)) next.push_back(alike);
  if (const auto* other = queue.pending_queue.order().best_ranked(*queue.preemptor)) next.push_back(other);
  std::ranges::sort(next, std::less{},
                    [&](const auto* each) { return queue.pending_queue.order().place_of(*each); });
  if (queue.strict() && next.size() > 1) next.pop_back();
  return next;
}

std::string budget_exceeded_by(const Admission& admission, const Ref<Restriction>& restriction) {
  if (!restriction) return {};
  for (const auto& flavor : flavor_names(admission)) {
    if (const auto* over = lookup(restriction->preemptible_in, flavor)) return over->budget;
  }
  return {};
}

class SchedulingCycle {
 public:
  SchedulingCycle(CohortTree& tree, const CycleContext& context, const RoundSource& rounds,
                  std::vector<Decision>& decisions)
      : tree_(tree), context_(context), rounds_(rounds), decisions_(decisions) {}

  void run() {
    for (auto* queue : tree_.queues()) {
      context_.assess_new(*queue);
      queue->pending_queue.reject_head(nullptr);
    }
    do {
      progressed_ = holds_changed_ = false;
      follow_limits();
      if (promises_ == PromiseState::Stale) renew();
      reconcile_preemptors();
      if (promises_ == PromiseState::Stale) renew();
      run_round();
      if (!progressed_ && promises_ != PromiseState::Fresh) progressed_ = renew();
      if (!progressed_) progressed_ = reprieve_victims();
      if (!progressed_ && std::exchange(admitted_below_a_cohort_, false)) {
        Requeuer::on(CohortShareRose{&tree_});
        outlook_.turned_down.clear();
        progressed_ = true;
      }
    } while (progressed_);
    // Two trees whose promises give way to each other must not wake each other for ever.
    const bool has_news =
        !std::exchange(tree_.woken_only_by_promises, false) || decisions_.size() > decided_before_;
    if (moved_promised_nodes_ && has_news) context_.requeuer.on(PromisedNodesMoved{});
  }

 private:
  /// `Cautious` promises are safe to go on with, but may hold back more than new ones would.
  enum class PromiseState { Fresh, Cautious, Stale };

  bool renew() {
    promises_ = PromiseState::Fresh;
    bool changed = false;
    while (true) {
      const auto renewal = renew_promises(tree_, context_);
      moved_promised_nodes_ = moved_promised_nodes_ || renewal.moved_nodes;
      auto due = evict_overtakers_in_time(tree_, context_);
      changed = changed || renewal.changed || !due.empty();
      if (due.empty()) break;
      for (auto& each : due) decide(std::move(each));
    }
    if (changed) outlook_.turned_down.clear();
    return changed;
  }

  /// Call it before the workload gets quota, or quota is held for it.
  void note_in_promises(ClusterQueueState& queue, const PendingWorkload& pending, const Admission& admission) {
    const auto promises = context_.promises_for(queue);
    const bool deducted =
        !promises.empty() && deduct_from_spare(context_.state_for(queue, pending), promises, admission);
    if (tree_.promise_to(pending.ticket.key)) {
      promises_ = PromiseState::Stale;
    } else if (deducted || tree_.protects() || queue.time_policy.promise_after > Duration{}) {
      promises_ = std::max(promises_, PromiseState::Cautious);
    }
  }

  /// Returns whether that has changed the promises.
  bool reprieve_victims() {
    const auto before = decisions_.size();
    while (auto reprieve = next_reprieve(tree_, context_.now)) decide(std::move(*reprieve));
    return decisions_.size() > before && renew();
  }

  Nomination nominate_in(ClusterQueueState& queue, const PendingWorkload& pending, Horizon horizon) const {
    return context_.nominate(context_.state_for(queue, pending), horizon);
  }

  /// The first rejection by an admission filter, if any. It also tells the `Requeuer` when to retry.
  std::optional<Rejection> filter(ClusterQueueState& queue, const PendingWorkload& pending,
                                  const Admission& admission, bool preempts) const {
    const auto cycle = context_.state_for(queue, pending);
    for (const auto& each : context_.filters.admission) {
      auto rejection = each(cycle, admission, preempts);
      if (!rejection) continue;
      if (rejection->retry_at) context_.requeuer.on(RetryAt{&queue, *rejection->retry_at});
      if (std::holds_alternative<reason::AwaitingPodsReady>(rejection->reason))
        context_.requeuer.on(AdmissionBlocked{});
      return rejection;
    }
    return std::nullopt;
  }

  static bool may_block(const ClusterQueueState& queue, const PendingWorkload& pending) {
    return queue.pending_queue.assessment(pending).may_block();
  }

  void follow_limits() {
    if (!context_.limits.are_active()) return;
    context_.settle_limits();
    for (auto* queue : tree_.queues()) {
      if (!context_.assess_new(*queue)) continue;
      promises_ = PromiseState::Stale;
      outlook_.turned_down.clear();
    }
  }

  /// An earlier head of the round, or the time that has passed, may have used up a budget.
  bool has_new_restriction(ClusterQueueState& queue, const PendingWorkload& pending) {
    if (!context_.limits.are_active() ||
        restricts_alike(context_.limits.restriction_of(*queue.object, pending, context_.now),
                        queue.pending_queue.assessment(pending).restriction))
      return false;
    queue.needs_review = progressed_ = true;
    is_repeatable_ = false;
    return true;
  }

  /// Whether the quota covers `claims`, and the nodes have room for the admission's placement.
  bool fits(const ClusterQueueState& queue, const PendingWorkload& pending, const Admission& admission,
            const Claims& claims, View view) const {
    return tree_.planned.fits(queue.account, claims) &&
           (view != View::Now || tree_.actual.fits(queue.account, claims)) &&
           (!queue.has_topology ||
            placements_fit(context_.node_cache, admission, pending.footprint->needs(), view));
  }

  void reconcile_preemptors() {
    std::vector<ClusterQueueState*> queues;
    std::ranges::copy_if(tree_.queues(), std::back_inserter(queues),
                         [](const ClusterQueueState* queue) { return queue->preemptor; });
    std::ranges::sort(queues, [](const ClusterQueueState* left, const ClusterQueueState* right) {
      return left->preemptor->rank < right->preemptor->rank;
    });
    for (auto* queue : queues) reconcile_preemptor(*queue);
  }

  /// Admits the queue's preemptor if there is room now. Otherwise keeps the quota held for it while that will
  /// still fit, or else nominates it again.
  void reconcile_preemptor(ClusterQueueState& queue) {
    std::optional<Admission> held;
    if (const auto* hold = lookup(queue.reservations, queue.preemptor->ticket.key))
      held = hold->workload.admission;
    remove_reservation(queue, queue.preemptor->ticket.key);
    if (const auto* first = queue.strict() ? first_selected(queue) : nullptr;
        first && takes_over(*first, *queue.preemptor)) {
      tree_.preemption_history.record(first->contender(), queue.preemptor->contender());
      queue.preemptor = first;
      held.reset();
    }
    if (!queue.closed && may_block(queue, *queue.preemptor) && advance_preemptor(queue, held)) return;
    holds_changed_ = true;
    promises_ = PromiseState::Stale;
    if (queue.has_topology) context_.requeuer.on(NodeRoomFreed{});
    dismiss_preemptor(queue);
    Requeuer::on(PreemptorLeft{&tree_});
  }

  /// Passes over the workloads that must not displace a preemptor.
  static const PendingWorkload* first_selected(ClusterQueueState& queue) {
    const auto* first = queue.pending_queue.order().head();
    for (; first && !may_block(queue, *first); first = queue.pending_queue.order().head())
      queue.pending_queue.mark_inadmissible(*first);
    return first;
  }

  bool takes_over(const PendingWorkload& head, const PendingWorkload& preemptor) const {
    return &head != &preemptor &&
           !tree_.preemption_history.protected_from(head.contender()).contains(preemptor.contender());
  }

  bool advance_preemptor(ClusterQueueState& queue, std::optional<Admission> held) {
    const auto& pending = *queue.preemptor;
    if (has_new_restriction(queue, pending)) return false;
    const auto before = held;
    const auto cycle = context_.state_for(queue, pending);
    const auto closed = nodes_closed_to(cycle);
    if (held && cycle.restriction &&
        std::ranges::any_of(flavor_names(*held), [&](const auto& each) { return cycle.bar_from(each); }))
      held.reset();
    if (held && fits(queue, pending, *held, tree_.claims(*held), View::Planned)) {
      // Other work may have ended meanwhile, and made room sooner or in a better flavor.
      auto now = nominate_in(queue, pending, Horizon::Now);
      if (now.mode == Mode::Fit && pod_count(now.admission) >= pod_count(*held))
        held = std::move(now.admission);
    } else {
      auto fresh = nominate_in(queue, pending, Horizon::AfterEvictions);
      if (fresh.mode < Mode::Preempt) return false;
      if (!fresh.victims.empty() && filter(queue, pending, fresh.admission, true)) return false;
      evict(queue, pending, fresh.victims);
      held = std::move(fresh.admission);
    }
    holds_changed_ = holds_changed_ || held != before;
    if (held != before) promises_ = PromiseState::Stale;
    if (queue.has_topology && held != before) context_.requeuer.on(NodeRoomFreed{});
    const bool has_room = fits(queue, pending, *held, tree_.claims(*held), View::Now);
    const auto rejection = has_room ? filter(queue, pending, *held, false) : std::nullopt;
    if (rejection && !rejection->blocks_queue) return false;
    if (has_room && !rejection) {
      dismiss_preemptor(queue);
      reserve(queue, pending, std::move(*held));
      promises_ = PromiseState::Stale;
      Requeuer::on(PreemptorLeft{&tree_});
    } else {
      hold(queue, pending, std::move(*held));
    }
    return true;
  }

  /// The quota of victims that have stopped while their preemptor still waits. It counts as taken until the
  /// preemptor is admitted. Otherwise, who gets the surplus would depend on which victim stops first.
  std::vector<ClusterQueueState::Vacated> freed_for_preemptors() const {
    std::vector<ClusterQueueState::Vacated> freed;
    for (const auto* queue : tree_.queues()) {
      std::ranges::copy_if(
          queue->vacated, std::back_inserter(freed), [&](const ClusterQueueState::Vacated& each) {
            const auto* reservation = lookup(tree_.queue_at(each.account)->reservations, each.victim.key);
            return !reservation || reservation->workload.ticket != each.victim;
          });
    }
    return freed;
  }

  /// They go before all other heads, or a blocked one could keep from them the room that they were promised.
  std::vector<HeadEntry> take_due_owners(std::vector<HeadEntry>& entries) const {
    std::vector<HeadEntry> due;
    for (const auto& promise : tree_.promises) {
      if (!promise.is_assured() || promise.room_at > context_.now) continue;
      const auto at = std::ranges::find_if(
          entries, [&](const HeadEntry& each) { return each.pending->ticket == promise.head.ticket; });
      if (at == entries.end() || !at->nomination.is_viable()) continue;
      due.push_back(std::move(*at));
      entries.erase(at);
    }
    return due;
  }

  void run_round() {
    const auto freed = freed_for_preemptors();
    for (const auto& each : freed) tree_.actual.charge(each.account, each.claims);
    // One preemptor's change may let another advance before the next round.
    outlook_.is_steady = !progressed_ && !holds_changed_;
    auto entries = rounds_(tree_, context_, outlook_);
    outlook_.turned_down.clear();
    is_repeatable_ = true;
    auto viable =
        std::ranges::count_if(entries, [](const HeadEntry& each) { return each.nomination.is_viable(); });
    for (auto& entry : take_due_owners(entries)) take_turn(entry, --viable > 0);
    HeadOrder order(tree_, entries, context_.configuration.fair_sharing.has_value());
    while (auto* entry = order.next()) {
      if (entry->nomination.is_viable()) --viable;
      take_turn(*entry, viable > 0);
    }
    if (!is_repeatable_) outlook_.turned_down.clear();
    for (const auto& [account, claims] : std::exchange(set_aside_, {})) tree_.planned.credit(account, claims);
    room_set_aside_.clear();
    for (const auto& each : freed) tree_.actual.credit(each.account, each.claims);
  }

  void take_turn(HeadEntry& entry, bool others_may_follow) {
    auto& queue = *entry.queue;
    const auto& pending = *entry.pending;
    auto& nomination = entry.nomination;
    if (has_new_restriction(queue, pending) || (nomination.room_is_coming && takes_coming_room(entry))) return;
    if (nomination.mode < Mode::Preempt) {
      if (nomination.mode == Mode::Blocked && others_may_follow) set_aside(queue, pending, nomination);
      return skip(queue, pending);
    }
    if (is_turned_down(entry)) return outlook_.turned_down.push_back(&queue);
    if (auto rejection = filter(queue, pending, nomination.admission, nomination.mode == Mode::Preempt)) {
      auto why = share(std::move(rejection->reason));
      if (rejection->blocks_queue || queue.strict()) {
        outlook_.turned_down.push_back(&queue);
        return queue.pending_queue.reject_head(&pending, std::move(why));
      }
      queue.pending_queue.reject_class(pending, std::move(why));
      skip(queue, pending);
    } else if (nomination.mode == Mode::Preempt) {
      note_in_promises(queue, pending, nomination.admission);
      evict(queue, pending, nomination.victims);
      hold(queue, pending, std::move(nomination.admission));
    } else {
      note_in_promises(queue, pending, nomination.admission);
      reserve(queue, pending, std::move(nomination.admission));
    }
  }

  bool is_turned_down(HeadEntry& entry) const {
    const bool preempts = entry.nomination.mode == Mode::Preempt;
    const bool is_skipped = !still_valid(*entry.queue, *entry.pending, entry.nomination) ||
                            delays_a_promise(entry) || (preempts && must_yield(entry));
    if (!preempts) return is_skipped;
    auto& skips = context_.preemption_skips[entry.queue->name];
    if (is_skipped) skips.insert(entry.pending->ticket.key);
    return is_skipped;
  }

  /// An earlier head of the round may have used up what a promise left spare.
  bool delays_a_promise(const HeadEntry& entry) const {
    const auto promises = context_.promises_for(*entry.queue);
    return !promises.empty() &&
           first_delayed(context_.state_for(*entry.queue, *entry.pending), promises, entry.nomination);
  }

  /// Lets the next workload be the head, unless StrictFIFO forbids that.
  void skip(ClusterQueueState& queue, const PendingWorkload& pending) {
    if (queue.strict() && may_block(queue, pending)) return;
    queue.pending_queue.mark_inadmissible(pending);
    progressed_ = true;
  }

  /// Holds the quota that evictions under way will free for a head that could have preempted those workloads.
  /// Otherwise the first of them to stop would be admitted again, only to be preempted by this head.
  bool takes_coming_room(HeadEntry& entry) {
    auto& queue = *entry.queue;
    const auto& pending = *entry.pending;
    auto& admission = entry.nomination.admission;
    auto evicting = queue.preempts() ? tree_.unclaimed_evictions() : std::vector<Reservation*>{};
    if (evicting.empty() || !fits(queue, pending, admission, entry.nomination.need.claims, View::Planned))
      return false;
    auto claim = [&] {
      const IgnoredEvictions ignored(std::move(evicting));
      return nominate_in(queue, pending, Horizon::Now);
    }();
    if (claim.mode != Mode::Preempt || must_yield(entry) || delays_a_promise(entry)) return false;
    // `reconcile_preemptor` would dismiss it, and it would take the same room again in each round.
    const auto rejection = filter(queue, pending, admission, false);
    if (rejection && !rejection->blocks_queue) return false;
    note_in_promises(queue, pending, admission);
    promises_ = PromiseState::Stale;
    std::erase_if(claim.victims,
                  [](const Victim& each) { return each.reservation->state != Reservation::State::Evicting; });
    evict(queue, pending, claim.victims);
    hold(queue, pending, std::move(admission));
    progressed_ = true;
    return true;
  }

  /// A ClusterQueue offers no head while its preemptor waits. So under fair sharing, a borrowing head does not
  /// preempt if such a queue's next workload would preempt for the same quota with a lower share. Otherwise
  /// every queue would gain quota at the pace at which victims stop, whatever its weight.
  bool must_yield(const HeadEntry& entry) const {
    return context_.configuration.fair_sharing &&
           std::ranges::any_of(tree_.queues(), [&](ClusterQueueState* other) {
             return other->preemptor && goes_before(*other, entry);
           });
  }

  bool goes_before(ClusterQueueState& other, const HeadEntry& entry) const {
    const auto branch = tree_.branch(other.account, entry.queue->account);
    const auto ours = share_after(tree_.planned, tree_.branch(entry.queue->account, other.account), entry);
    const auto& share = std::get<Share>(ours);
    if (!std::get<bool>(ours) || tree_.planned.share(branch) >= share) return false;
    const auto is_wanted = [&](Slot slot) { return contains(entry.nomination.need.contested, slot); };
    return std::ranges::any_of(next_pending(other), [&](const PendingWorkload* next) {
      const HeadEntry rival{&other, next, nominate_in(other, *next, Horizon::Now)};
      return rival.nomination.mode == Mode::Preempt &&
             std::ranges::any_of(rival.nomination.need.contested, is_wanted) &&
             std::get<Share>(share_after(tree_.planned, branch, rival)) < share;
    });
  }

  /// Whether a nomination is still valid after the earlier heads of this round. If they took its nodes, this
  /// tries to place it on others.
  bool still_valid(ClusterQueueState& queue, const PendingWorkload& pending, Nomination& nomination) const {
    const auto closed = nodes_closed_to(context_.state_for(queue, pending));
    const auto fits_in = [&](View view) {
      return fits(queue, pending, nomination.admission, nomination.need.claims, view);
    };
    if (nomination.mode == Mode::Fit) {
      return fits_in(View::Now) ||
             (queue.has_topology &&
              !place(context_.node_cache, nomination.admission, pending.footprint->needs(), View::Now) &&
              fits_in(View::Now));
    }
    const auto running = [](const Victim& victim) {
      return victim.reservation->state == Reservation::State::Reserved;
    };
    if (!std::ranges::all_of(nomination.victims, running) || fits_in(View::Planned)) return false;
    const SimulatedEviction eviction(tree_, nomination.victims);
    return fits_in(View::Planned);
  }

  void set_aside(const ClusterQueueState& queue, const PendingWorkload& pending, Nomination& nomination) {
    if (!queue.keeps_room_when_blocked()) return;
    is_repeatable_ = is_repeatable_ && queue.strict();
    auto claims = nomination.need.claims;
    auto& ledger = tree_.planned;
    for (auto& [slot, amount] : claims) {
      const auto room = nomination.borrowing > 0
                            ? ledger.room_under_limit(queue.account, slot).value_or(amount)
                            : ledger.quota(queue.account, slot) - ledger.usage(queue.account, slot);
      amount = std::clamp(room, Quantity{}, amount);
    }
    ledger.charge(queue.account, claims);
    set_aside_.emplace_back(queue.account, std::move(claims));
    if (!queue.has_topology) return;
    const auto& needs = pending.footprint->needs();
    if (nomination.lacks_nodes) place(context_.node_cache, nomination.admission, needs, View::Empty);
    room_set_aside_.push_back(book(context_.node_cache, {}, nomination.admission, needs, {.planned = true}));
  }

  void evict(ClusterQueueState& queue, const PendingWorkload& pending, const Victims& victims) {
    auto preemptions = preemptions_of(context_.state_for(queue, pending), victims);
    for (const auto& victim : victims) {
      ensure(victim.reservation->state != Reservation::State::Nominated,
             "quota that is held for a preemptor is not preempted");
      tree_.preemption_history.record(pending.contender(), victim.reservation->workload.contender());
      if (!victim.reservation->whole)
        queue.vacated.push_back({victim.reservation->workload.ticket, victim.reservation->queue->account,
                                 victim.reservation->claims});
      promises_ = PromiseState::Stale;
      progressed_ = true;
    }
    for (auto& each : preemptions) decide(std::move(each));
  }

  void hold(ClusterQueueState& queue, const PendingWorkload& pending, Admission admission) {
    is_repeatable_ = false;
    queue.preemptor = &pending;
    add_reservation(queue, context_.node_cache, as_reserving(pending, std::move(admission), context_.now),
                    Reservation::State::Nominated);
  }

  void reserve(const ClusterQueueState& queue, const PendingWorkload& pending, Admission admission) {
    is_repeatable_ = false;
    const auto parent = tree_.planned.parent(queue.account);
    admitted_below_a_cohort_ = admitted_below_a_cohort_ || parent.value_or(0) != 0;
    auto requirements = context_.catalog.requirements_while_reserving(pending.local_queue, admission);
    auto over_budget = budget_exceeded_by(admission, queue.pending_queue.assessment(pending).restriction);
    const auto key = pending.ticket.key;
    decide(Reserve{pending.ticket, std::move(admission), std::move(requirements), context_.now,
                   std::move(over_budget)});
    if (context_.limits.are_active())
      context_.limits.follow(key, context_.cache.at(key).reserving(), context_.now);
    progressed_ = true;
  }

  void decide(Decision decision) { context_.cache.apply(decisions_.emplace_back(std::move(decision))); }

  CohortTree& tree_;
  const CycleContext& context_;
  const RoundSource& rounds_;
  std::vector<Decision>& decisions_;
  std::vector<std::pair<Account, Claims>> set_aside_;
  std::vector<Booking> room_set_aside_;
  bool progressed_ = false;
  bool holds_changed_ = false;
  PromiseState promises_ = PromiseState::Stale;
  bool moved_promised_nodes_ = false;
  std::size_t decided_before_ = decisions_.size();
  RoundOutlook outlook_;
  /// The round has admitted and evicted nothing, and only heads that stay have kept room.
  bool is_repeatable_ = false;
  bool admitted_below_a_cohort_ = false;
};

}  // namespace

void run_cycle(CohortTree& tree, const CycleContext& context, const RoundSource& rounds,
               std::vector<Decision>& decisions) {
  SchedulingCycle(tree, context, rounds, decisions).run();
}

}  // namespace oncue
