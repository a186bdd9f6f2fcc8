#include "core/scheduling/cycle/scheduling_cycle.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/blame.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

Cause plain(const char* message) { return {message, message}; }

const Applicant* first_in_line(const Queue& queue, const PassContext& context) {
  const auto& fronts = queue.line.fronts();
  if (fronts.empty()) return nullptr;
  if (!orders_by_usage(queue.spec(), context.configuration)) return *fronts.begin();
  return *std::ranges::min_element(fronts, {},
                                   [&](const Applicant* each) { return context.usage_of(each->local_queue); });
}

/// Those that may be the head once the queue's preemptor is in: the next of its shape, and the first of
/// another.
std::vector<const Applicant*> next_in_line(const Queue& queue) {
  std::vector<const Applicant*> next;
  if (const auto* alike = queue.line.next_in_batch(*queue.preemptor)) next.push_back(alike);
  const auto& fronts = queue.line.fronts();
  const auto other =
      std::ranges::find_if(fronts, [&](const Applicant* each) { return each != queue.preemptor; });
  if (other != fronts.end()) next.push_back(*other);
  std::ranges::sort(next, Line::ByRank{});
  if (queue.strict() && next.size() > 1) next.pop_back();
  return next;
}

class Pass {
 public:
  Pass(Tree& tree, const PassContext& context) : tree_(tree), context_(context) {}

  void run() {
    do {
      progressed_ = false;
      review_preemptors();
      play_round();
      if (!progressed_ && std::exchange(admitted_below_a_cohort_, false)) wake_reclaimers();
    } while (progressed_);
  }

 private:
  Contender contender(Queue& queue, const Applicant& applicant) const {
    return {applicant, queue, context_.fleet, context_.configuration, context_.usage_of};
  }

  Nomination nominate_in(Queue& queue, const Applicant& applicant, Horizon horizon) const {
    if (const auto& known = queue.line.verdict(applicant); known && known->hopeless) return {.verdict = *known};
    if (!welcome(queue, applicant))
      return {.verdict = {plain("workload namespace doesn't match ClusterQueue selector"), true}};
    return blaming(Workload::kind, applicant.ticket.key,
                   [&] { return nominate(contender(queue, applicant), horizon); });
  }

  bool welcome(const Queue& queue, const Applicant& applicant) const {
    return context_.catalog.admits_namespace(*queue.object, applicant.ticket.key.namespace_);
  }

  /// Whether there is quota and room for an admission, whose claims are given.
  bool fits(const Queue& queue, const Applicant& applicant, const Admission& admission, const Claims& claims,
            View view) const {
    return tree_.planned.fits(queue.account, claims) &&
           (view != View::Now || tree_.actual.fits(queue.account, claims)) &&
           (!queue.has_topology ||
            placements_fit(context_.fleet, admission, applicant.footprint->needs(), view));
  }

  void review_preemptors() {
    std::vector<Queue*> queues;
    std::ranges::copy_if(tree_.queues(), std::back_inserter(queues),
                         [](const Queue* queue) { return queue->preemptor; });
    std::ranges::sort(queues, [](const Queue* left, const Queue* right) {
      return left->preemptor->rank < right->preemptor->rank;
    });
    for (auto* queue : queues) review_preemptor(*queue);
  }

  /// Admits a preemptor whose room has come, keeps its hold while that is sound, and else decides anew.
  void review_preemptor(Queue& queue) {
    std::optional<Admission> held;
    if (const auto* hold = lookup(queue.tenants, queue.preemptor->ticket.key)) held = hold->occupant.admission;
    unseat(queue, queue.preemptor->ticket.key);
    if (const auto* first = first_in_line(queue, context_);
        queue.strict() && first && takes_over(*first, *queue.preemptor)) {
      tree_.precedents.record(first->ticket.uid, queue.preemptor->ticket.uid);
      queue.preemptor = first;
      held.reset();
    }
    if (!queue.closed && welcome(queue, *queue.preemptor) && advance_preemptor(queue, held)) return;
    context_.fleet.room_grew |= queue.has_topology;
    dismiss_preemptor(queue);
    wake_all();
  }

  bool takes_over(const Applicant& head, const Applicant& preemptor) const {
    return &head != &preemptor &&
           !tree_.precedents.protected_from(head.ticket.uid).contains(preemptor.ticket.uid);
  }

  bool advance_preemptor(Queue& queue, std::optional<Admission> held) {
    const auto& applicant = *queue.preemptor;
    const auto before = held;
    if (held && fits(queue, applicant, *held, tree_.claims(*held), View::Planned)) {
      // Other work may have ended meanwhile, and made room sooner or in a better flavor.
      auto now = nominate_in(queue, applicant, Horizon::Now);
      if (now.mode == Mode::Fit && pod_count(now.admission) >= pod_count(*held))
        held = std::move(now.admission);
    } else {
      auto fresh = nominate_in(queue, applicant, Horizon::AfterEvictions);
      if (fresh.mode < Mode::Preempt || wants_a_hold(fresh)) return false;
      evict(queue, applicant, fresh.victims);
      held = std::move(fresh.admission);
    }
    context_.fleet.room_grew |= queue.has_topology && held != before;
    if (fits(queue, applicant, *held, tree_.claims(*held), View::Now) && context_.may_reserve()) {
      dismiss_preemptor(queue);
      reserve(queue, applicant, std::move(*held));
      wake_all();
    } else {
      hold(queue, applicant, std::move(*held));
    }
    return true;
  }

  /// All that a victim has freed is kept until its preemptor is in, so that what is left over goes to the same
  /// workload whichever victim stops first.
  std::vector<Queue::Vacated> freed_for_preemptors() const {
    std::vector<Queue::Vacated> freed;
    for (const auto* queue : tree_.queues()) {
      std::ranges::copy_if(queue->vacated, std::back_inserter(freed), [&](const Queue::Vacated& each) {
        const auto* tenant = lookup(tree_.queue_at(each.account)->tenants, each.victim.key);
        return !tenant || tenant->occupant.ticket != each.victim;
      });
    }
    return freed;
  }

  void play_round() {
    const auto freed = freed_for_preemptors();
    for (const auto& each : freed) tree_.actual.charge(each.account, each.claims);
    std::vector<Bid> bids;
    for (auto* queue : tree_.queues()) {
      const auto* head = queue->preemptor ? nullptr : head_of(*queue, context_);
      if (head) bids.push_back({queue, head, nominate_in(*queue, *head, Horizon::Now)});
    }
    TurnOrder order(tree_, bids, context_.configuration.fair_sharing.has_value());
    while (auto* bid = order.next()) take_turn(*bid);
    for (const auto& [account, claims] : std::exchange(set_aside_, {})) tree_.planned.credit(account, claims);
    room_set_aside_.clear();
    for (const auto& each : freed) tree_.actual.credit(each.account, each.claims);
  }

  void take_turn(Bid& bid) {
    auto& queue = *bid.queue;
    const auto& applicant = *bid.applicant;
    auto& nomination = bid.nomination;
    if (nomination.room_is_coming && takes_coming_room(bid)) return;
    if (nomination.mode < Mode::Preempt || wants_a_hold(nomination)) {
      if (nomination.mode == Mode::Blocked) set_aside(queue, applicant, nomination);
      queue.line.judge(applicant, std::move(nomination.verdict));
      if (queue.strict() && welcome(queue, applicant)) return;
      queue.line.park(applicant);
      progressed_ = true;
    } else if (!still_holds(queue, applicant, nomination) ||
               (nomination.mode == Mode::Preempt && must_yield(bid))) {
      queue.line.judge_alone(
          applicant, {plain("The quota is kept for a workload of another ClusterQueue that goes first")});
    } else if (nomination.mode == Mode::Preempt) {
      evict(queue, applicant, nomination.victims);
      hold(queue, applicant, std::move(nomination.admission));
    } else if (context_.may_reserve()) {
      reserve(queue, applicant, std::move(nomination.admission));
    } else {
      queue.line.judge(applicant, {plain("waiting for all admitted workloads to be in PodsReady condition")});
    }
  }

  /// The tenants that are on their way out, and whose quota no preemptor waits for.
  std::vector<Tenant*> unclaimed_leavers() const {
    std::set<Key> claimed;
    for (const auto* queue : tree_.queues()) {
      for (const auto& each : queue->vacated) claimed.insert(each.victim.key);
    }
    std::vector<Tenant*> leavers;
    for (const auto* queue : tree_.queues()) {
      std::ranges::copy_if(queue->leaving, std::back_inserter(leavers),
                           [&](const Tenant* each) { return !claimed.contains(each->occupant.ticket.key); });
    }
    return leavers;
  }

  /// Holds room that is coming for a head that could preempt for it, were the leavers still running. Otherwise
  /// the first of them to stop would be admitted into it again, and be evicted for this head a second time.
  bool takes_coming_room(Bid& bid) {
    auto& queue = *bid.queue;
    const auto& applicant = *bid.applicant;
    auto& admission = bid.nomination.admission;
    auto leavers = queue.preempts() ? unclaimed_leavers() : std::vector<Tenant*>{};
    if (leavers.empty() || !fits(queue, applicant, admission, bid.nomination.need.claims, View::Planned))
      return false;
    auto claim = [&] {
      const Reprieve reprieve(std::move(leavers));
      return nominate_in(queue, applicant, Horizon::Now);
    }();
    if (claim.mode != Mode::Preempt || wants_a_hold(claim) || must_yield(bid)) return false;
    std::erase_if(claim.victims,
                  [](const Victim& each) { return each.tenant->tenure != Tenant::Tenure::Leaving; });
    evict(queue, applicant, claim.victims);
    hold(queue, applicant, std::move(admission));
    progressed_ = true;
    return true;
  }

  /// A queue makes no bid while its preemptor waits. So under fair sharing a borrower does not preempt before
  /// that queue's next workload, if that has the lower share. Otherwise all queues would gain at the pace at
  /// which victims stop, whatever their weights.
  bool must_yield(const Bid& bid) const {
    return context_.configuration.fair_sharing && std::ranges::any_of(tree_.queues(), [&](Queue* other) {
             return other->preemptor && goes_before(*other, bid);
           });
  }

  bool goes_before(Queue& other, const Bid& bid) const {
    const auto branch = tree_.branch(other.account, bid.queue->account);
    const auto ours = standing_after(tree_.planned, tree_.branch(bid.queue->account, other.account), bid);
    const auto& share = std::get<Share>(ours);
    if (!std::get<bool>(ours) || tree_.planned.share(branch) >= share) return false;
    const auto is_wanted = [&](Slot slot) { return contains(bid.nomination.need.contested, slot); };
    return std::ranges::any_of(next_in_line(other), [&](const Applicant* next) {
      const Bid rival{&other, next, nominate_in(other, *next, Horizon::Now)};
      return rival.nomination.mode == Mode::Preempt && !wants_a_hold(rival.nomination) &&
             std::ranges::any_of(rival.nomination.need.contested, is_wanted) &&
             std::get<Share>(standing_after(tree_.planned, branch, rival)) < share;
    });
  }

  /// What is held for a preemptor is not taken from it. A workload that could evict it waits until it runs.
  static bool wants_a_hold(const Nomination& nomination) {
    return std::ranges::any_of(nomination.victims, [](const Victim& victim) {
      return victim.tenant->tenure == Tenant::Tenure::Arriving;
    });
  }

  /// Whether the turns before have left a nomination as good as it was. If they took its nodes, it looks for
  /// others.
  bool still_holds(const Queue& queue, const Applicant& applicant, Nomination& nomination) const {
    const auto fits_in = [&](View view) {
      return fits(queue, applicant, nomination.admission, nomination.need.claims, view);
    };
    if (nomination.mode == Mode::Fit) {
      return fits_in(View::Now) ||
             (queue.has_topology &&
              !place(context_.fleet, nomination.admission, applicant.footprint->needs(), View::Now) &&
              fits_in(View::Now));
    }
    const auto running = [](const Victim& victim) { return victim.tenant->tenure == Tenant::Tenure::Running; };
    if (!std::ranges::all_of(nomination.victims, running) || fits_in(View::Planned)) return false;
    const Absence absence(tree_, nomination.victims);
    return fits_in(View::Planned);
  }

  /// A blocked head that could not take quota back later keeps it from the rest of the round.
  void set_aside(const Queue& queue, const Applicant& applicant, const Nomination& nomination) {
    if (queue.spec().preemption.reclaim_within_cohort == PreemptionPolicy::Any) return;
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
    if (queue.has_topology) {
      room_set_aside_.push_back(
          book(context_.fleet, {}, nomination.admission, applicant.footprint->needs(), {.planned = true}));
    }
  }

  void evict(Queue& queue, const Applicant& applicant, const Victims& victims) {
    for (const auto& victim : victims) {
      if (victim.tenant->tenure != Tenant::Tenure::Leaving)
        context_.preempt(preemption_notice(contender(queue, applicant), victim));
      tree_.precedents.record(applicant.ticket.uid, victim.tenant->occupant.ticket.uid);
      queue.vacated.push_back(
          {victim.tenant->occupant.ticket, victim.tenant->queue->account, victim.tenant->claims});
      start_leaving(*victim.tenant);
      progressed_ = true;
    }
  }

  void hold(Queue& queue, const Applicant& applicant, Admission admission) const {
    queue.preemptor = &applicant;
    seat(queue, context_.fleet, as_occupant(applicant, std::move(admission), context_.now),
         Tenant::Tenure::Arriving);
  }

  void reserve(const Queue& queue, const Applicant& applicant, Admission admission) {
    const auto parent = tree_.planned.parent(queue.account);
    admitted_below_a_cohort_ = admitted_below_a_cohort_ || parent.value_or(0) != 0;
    context_.reserve(applicant, std::move(admission));
    progressed_ = true;
  }

  /// An admission raises its branch's share, which can make that branch fair game. Kueue looks again only in a
  /// tree of several levels.
  void wake_reclaimers() {
    for (auto* queue : tree_.queues()) {
      if (queue->spec().preemption.reclaim_within_cohort == PreemptionPolicy::Never) continue;
      queue->line.wake_hopeful([](const Applicant&) { return true; });
    }
    progressed_ = true;
  }

  void wake_all() {
    for (auto* queue : tree_.queues()) {
      queue->line.wake([&](const Applicant& applicant, const Line::Verdict& verdict) {
        return !verdict.hopeless || (tree_.queues().size() > 1 && welcome(*queue, applicant));
      });
    }
  }

  Tree& tree_;
  const PassContext& context_;
  std::vector<std::pair<Account, Claims>> set_aside_;
  std::vector<Booking> room_set_aside_;
  bool progressed_ = false;
  bool admitted_below_a_cohort_ = false;
};

}  // namespace

void run_pass(Tree& tree, const PassContext& context) { Pass(tree, context).run(); }

Occupant as_occupant(const Applicant& applicant, Admission admission, Time now) {
  Occupant occupant{applicant, std::move(admission), as_stored(now)};
  if (occupant.admission.has_topology()) occupant.needs = applicant.footprint->needs();
  return occupant;
}

const Applicant* head_of(const Queue& queue, const PassContext& context) {
  if (queue.closed) return nullptr;
  return queue.preemptor ? queue.preemptor : first_in_line(queue, context);
}

Cause why_waiting(const Queue& queue, const Applicant& applicant, const Applicant* head) {
  if (queue.closed) return *queue.closed;
  if (&applicant == queue.preemptor)
    return plain("Pending the preemption of other workloads, whose quota is held for it");
  const auto& verdict = queue.line.verdict(applicant);
  const bool speaks_for_itself = !queue.strict() || &applicant == head || queue.line.is_parked(applicant);
  if (verdict && speaks_for_itself) return verdict->cause;
  return {"behind",
          fmt::format("{} {} in ClusterQueue {}", waiting_behind, head->ticket.key.text(), queue.name)};
}

void dismiss_preemptor(Queue& queue) {
  queue.vacated.clear();
  if (const auto* preemptor = std::exchange(queue.preemptor, nullptr)) unseat(queue, preemptor->ticket.key);
}

void wake_for(Tree& tree, const Resources& freed) {
  const auto needs_freed = [&](const PodSetFootprint& pods) {
    return std::ranges::any_of(
        freed, [&](const auto& each) { return each.first == "pods" || pods.per_pod.contains(each.first); });
  };
  // Among several queues even a head that cannot fit uses up its queue's turn, and so decides who goes first.
  const bool contested = tree.queues().size() > 1;
  for (auto* queue : tree.queues()) {
    if (contested) queue->line.wake([](const Applicant&, const Line::Verdict&) { return true; });
    queue->line.wake_hopeful(
        [&](const Applicant& each) { return std::ranges::any_of(each.footprint->pod_sets(), needs_freed); });
  }
}

}  // namespace oncue
